from probes.container.runtime_trace.smoke_script import smoke_steps


def test_the_requests_of_a_smoke_script_are_its_steps():
    script = """
# curl localhost/commented
curl -fsS http://localhost:8080/health | grep ok
curl -X POST \\
  "${BASE_URL}/orders?dry=1"
wget -qO- 127.0.0.1:$PORT/health
curl https://example.com/elsewhere
"""
    assert [step.http for step in smoke_steps(script)] == ["/health", "POST /orders?dry=1"]
