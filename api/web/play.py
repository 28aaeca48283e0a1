from django.http import Http404, HttpRequest, HttpResponse


def show_page(request: HttpRequest) -> HttpResponse:
    raise Http404
