# Build from the repository's root: docker build --file docker/Dockerfile .
FROM python:3.13-slim AS build
WORKDIR /source
RUN python -m venv /opt/kingdom
COPY requirements.txt ./
RUN /opt/kingdom/bin/pip install --no-cache-dir --requirement requirements.txt
COPY pyproject.toml README.md ./
COPY api api
COPY config config
COPY engine engine
COPY games games
# For example, --build-arg EXTRAS=sentry,opentelemetry
ARG EXTRAS
RUN /opt/kingdom/bin/pip install --no-cache-dir --constraint requirements.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home kingdom
COPY --from=build /opt/kingdom /opt/kingdom
ENV PATH=/opt/kingdom/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/kingdom
EXPOSE 8000
CMD ["kingdom", "web", "--host", "0.0.0.0"]
