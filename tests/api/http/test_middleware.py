from tests.support.client import ok

seen = []


def watch(get_response):
    def middleware(request):
        seen.append(f"{request.method} {request.path}")
        return get_response(request)

    return middleware


def test_an_operators_own_middleware_sees_every_request(settings, request):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.watch"]
    backend = request.getfixturevalue("backend")

    ok(backend.get("/me"))
    backend.query("{ me { id } }")

    assert seen == ["GET /api/v1/me", "POST /graphql"]
