"""The built-in taint rules, with the real semgrep."""

import re

from tests.support.real_tools import real_tools

# "<- RULE from LINE" marks a sink.
FILES = {
    f"services/{'long-folder-name/' * 9}routes.mts": """\
app.get('/', (req, res) => {
  const name = req.query.name
  const command = 'ls ' + name
  exec(command) // <- js-command-injection from 2
  exec('ls ' + req.params.id) // <- js-command-injection from 5
  db.query(`SELECT ${name}`) // <- js-sql-injection from 2
  db.query('SELECT ?', [name])
  db.query('SELECT ' + Number(name))
  fs.readFile(name) // <- js-path-traversal from 2
  fs.readFile(path.basename(name))
  eval(req.body.code) // <- js-code-injection from 11
  pattern.exec(name)
})
""",
    "views.py": """\
import os, shlex
from flask import request
def view():
    name = request.args.get("name")
    os.system(  # A sink is the argument, not the call.
        "ls " + name  # <- python-command-injection from 4
    )
    os.system("ls " + shlex.quote(name))
    cursor.execute(f"SELECT {name}")  # <- python-sql-injection from 4
    cursor.execute("SELECT %s", (name,))
    open(name)  # <- python-path-traversal from 4
    exec(name)  # <- python-code-injection from 4
""",
    "main.go": """\
package main
func handle(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("name")
	exec.Command("sh", "-c", name) // <- go-command-injection from 3
	exec.Command("ls", name)
	db.Query("SELECT " + name) // <- go-sql-injection from 3
	db.Query("SELECT ?", name)
	os.Open(r.FormValue("file")) // <- go-path-traversal from 8
}
""",
    "Api.java": """\
class Api {
  void find(@RequestParam String name) {
    statement.executeQuery("SELECT " + name); // <- java-sql-injection from 2
  }
  void run(HttpServletRequest request) {
    String name = request.getParameter("name");
    Runtime.getRuntime().exec(name); // <- java-command-injection from 6
  }
}
""",
}


def test_each_taint_rule_leads_from_its_source_to_its_sink(gather):
    context = gather(FILES, "semgrep", "security_index", tools=real_tools("semgrep"))
    flows = context.raw("security_index")["flows"]
    planted = {
        (path, number, marked[1], int(marked[2]))
        for path, text in FILES.items()
        for number, line in enumerate(text.split("\n"), start=1)
        if (marked := re.search(r"<- (\S+) from (\d+)$", line))
    }
    assert {(f["sink"]["path"], f["sink"]["line"], f["rule"], f["source"]["line"]) for f in flows} == planted

    taint_rules = {rule["id"] for rule in context.raw("semgrep")["rules"] if rule["severity"] == "error"}
    assert taint_rules == {flow["rule"] for flow in flows}
    first = next(flow for flow in flows if flow["rule"] == "js-command-injection")
    assert ([step["line"] for step in first["steps"]], first["category"]) == ([3], "command-injection")
    assert context.yaml["security_index"]["analyses"][0]["files_scanned"] == 4
