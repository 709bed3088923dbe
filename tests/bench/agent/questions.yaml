# Model-labelled. An answer is right if the calls' output holds every text in `has`.
pallets/flask@2ac89889:
  - ask: Where is send_from_directory defined?
    has: [src/flask/helpers.py]
    codegenie: [find_symbols: {words: send_from_directory}]
    codegraph: [query send_from_directory]
    rg: [-n 'def send_from_directory']
  - ask: What calls get_debug_flag?
    has: [src/flask/app.py, src/flask/cli.py, src/flask/sansio/app.py, tests/test_helpers.py]
    codegenie: [list_callers: {symbol: get_debug_flag}]
    codegraph: [callers get_debug_flag]
    rg: [-n 'get_debug_flag\(']
  - ask: What imports the sessions module?
    has: [src/flask/app.py, src/flask/ctx.py, src/flask/testing.py, tests/test_reqctx.py]
    codegenie: [reverse_lookup: {module: src/flask/sessions.py}]
    codegraph: [node src/flask/sessions.py]
    rg: [-n -t py 'sessions import']
  - ask: What does config.py define?
    has: [ConfigAttribute, from_envvar, from_pyfile, get_namespace]
    codegenie: [outline_file: {file: src/flask/config.py}]
    codegraph: [node src/flask/config.py]
    rg: [-n '^\s*(class|def) ' src/flask/config.py]
  - ask: Which tests run the tagged JSON serializer?
    has: [tests/test_json_tag.py, tests/test_basic.py]
    codegenie: [tests_exercising: {symbol: src/flask/json/tag.py}]
    codegraph: [affected src/flask/json/tag.py]
    rg: [-l 'json\.tag|TaggedJSON' tests]
  - ask: Which tests use simple_template.html?
    has: [tests/test_signals.py, tests/test_templating.py]
    codegenie: [tests_exercising: {symbol: tests/templates/simple_template.html}]
    codegraph: [affected tests/templates/simple_template.html]
    rg: [-l simple_template]
  - ask: How are the tests run?
    has: [pytest]
    codegenie: [get_repo_summary: {}]
    codegraph: [explore how are the tests run]
    rg: [-n -i 'test' pyproject.toml]
  - ask: Which routes does the tutorial have?
    has: [/auth, /register, /login, /create]
    codegenie: [list_routes: {word: tutorial}]
    codegraph: [explore tutorial flaskr routes]
    rg: [-n 'route\(|url_prefix' examples/tutorial]
  - ask: Which version of Werkzeug is locked?
    has: [3.1.8]
    codegenie: [get_dependency: {name: werkzeug}]
    codegraph: [explore werkzeug version]
    rg: [-A1 '^name = "werkzeug"' uv.lock]
  - ask: What does wsgi_app call?
    has: [full_dispatch_request, handle_exception]
    codegenie: [traverse_call_graph: {symbol: Flask.wsgi_app, direction: callees}]
    codegraph: [callees wsgi_app]
    rg: [-A50 'def wsgi_app' src/flask/app.py]
GoogleCloudPlatform/microservices-demo@34ffea917:
  - ask: Who owns the frontend?
    has: ["@yoshi-approver"]
    codegenie: [get_owners: {path: src/frontend/main.go}]
    codegraph: [explore CODEOWNERS frontend]
    rg: [-v '^#' .github/CODEOWNERS]
  - ask: What is emailservice's base image?
    has: ["python:3.14.6-alpine"]
    codegenie: [get_dockerfile: {name: emailservice}]
    codegraph: [explore emailservice Dockerfile base image]
    rg: [^FROM src/emailservice/Dockerfile]
  - ask: Which services call the product catalog?
    has: [frontend, checkoutservice, recommendationservice]
    codegenie: [get_blast_radius: {files: [src/productcatalogservice/server.go]}]
    codegraph: [explore what calls ProductCatalogService]
    rg: [-l PRODUCT_CATALOG_SERVICE_ADDR]
  - ask: Where is PlaceOrder implemented?
    has: [src/checkoutservice/main.go]
    codegenie: [find_symbols: {words: PlaceOrder}]
    codegraph: [query PlaceOrder]
    rg: [-n 'func .*\) PlaceOrder\(']
  - ask: What calls the frontend's MultiplySlow?
    has: [src/frontend/handlers.go]
    codegenie: [list_callers: {symbol: "src/frontend/money/money.go:MultiplySlow"}]
    codegraph: [callers MultiplySlow]
    rg: [-n 'MultiplySlow\(' src/frontend]
  - ask: Which image and caller does a change to charge.js affect?
    has: [src/paymentservice/Dockerfile, checkoutservice]
    codegenie: [get_blast_radius: {files: [src/paymentservice/charge.js]}]
    codegraph: [impact charge]
    rg: [-H COPY src/paymentservice/Dockerfile, -l PAYMENT_SERVICE_ADDR]
  - ask: Which tests run the shipping quote?
    has: [shippingservice_test.go]
    codegenie: [tests_exercising: {symbol: src/shippingservice/quote.go}]
    codegraph: [affected src/shippingservice/quote.go]
    rg: [-l Quote -g '*_test.go']
  - ask: Which HTTP routes does the frontend have?
    has: [/cart/checkout, /setCurrency]
    codegenie: [list_routes: {word: frontend}]
    codegraph: [explore frontend HTTP routes]
    rg: [-n HandleFunc src/frontend]
  - ask: Which modules depend on gRPC for Go?
    has: [frontend, checkoutservice, productcatalogservice, shippingservice]
    codegenie: [consumers_of: {pkg: google.golang.org/grpc}]
    codegraph: [query google.golang.org/grpc]
    rg: [-l 'google.golang.org/grpc ' -g go.mod]
  - ask: What error does chargeCard return?
    has: [could not charge the card]
    codegenie: [find_symbols: {words: chargeCard}]
    codegraph: [node chargeCard]
    rg: [-A10 'func .* chargeCard']
