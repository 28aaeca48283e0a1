from django.http import HttpRequest, JsonResponse


def report_alive(request: HttpRequest) -> JsonResponse:
    """The process answers. It touches no database, so an outage there doesn't get it restarted."""
    return JsonResponse({"status": "ok"})
