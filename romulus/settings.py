"""Settings, all from the environment; with nothing set, everything lives in the data folder."""

from datetime import timedelta
from typing import Any

from romulus.api.settings import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from romulus.environment import data_folder, database, env, number, redis_url, stored_secret, url

ROMULUS_HOME = data_folder()
SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret(ROMULUS_HOME)
DEBUG = env.bool("DEBUG", False)
ROME_URL = env.str("ROME_URL", "https://api.francetravail.fr/api-nomenclatureemploi/v1/open-data/csv")
RETRAIN_AFTER = number("RETRAIN_AFTER", 100)  # new validations; 0 turns automatic training off
API_REQUESTS_PER_HOUR = number("API_REQUESTS_PER_HOUR", 200_000)  # per person and web process; 0 for no limit

ROMULUS_HOST = env.str("ROMULUS_HOST", "127.0.0.1")
ROMULUS_PORT = number("ROMULUS_PORT", 8000)
PUBLISHED_PORT = number("PUBLISHED_PORT", 0)  # where a container's port is seen from outside
LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"]  # always allowed, for health checks
ALLOWED_HOSTS = [*LOCAL_HOSTS, *env.list("ALLOWED_HOSTS", default=[])]
PUBLIC_URL = env.str("PUBLIC_URL", "")
if public_url := url("PUBLIC_URL", ("http", "https"), "https://romulus.example.org"):
    ALLOWED_HOSTS.append(public_url.hostname or "")
    CSRF_TRUSTED_ORIGINS = [f"{public_url.scheme}://{public_url.netloc}"]
behind_tls = bool(public_url and public_url.scheme == "https")
PROXY_COUNT = REST_FRAMEWORK["NUM_PROXIES"] = number("PROXY_COUNT", int(behind_tls))
if behind_tls:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "dashboard",
    "matching",
    "review",
    "categorizer",
    "offers",
    "ontology",
    "correctness",
    "romulus",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "axes",
    "chartkick.django",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "romulus.middleware.client_address",
    "romulus.middleware.observe_requests",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "romulus.error_pages.UserErrorMiddleware",
    "axes.middleware.AxesMiddleware",
]
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20  # of a request's body, files apart
ROOT_URLCONF = "romulus.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "romulus.roles.role_context",
                "romulus.roles.navigation_context",
                "ontology.editions.edition_context",
            ],
        },
    }
]

DATABASES = {"default": database(ROMULUS_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = redis_url()
CELERY_BROKER_URL = REDIS_URL or "filesystem://localhost"
CELERY_BROKER_TRANSPORT = None if REDIS_URL else "romulus.background.broker:Transport"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = (
    {"socket_connect_timeout": 2, "max_retries": 0}
    if REDIS_URL
    else {
        "data_folder_in": str(ROMULUS_HOME / "broker/messages"),
        "data_folder_out": str(ROMULUS_HOME / "broker/messages"),
        "control_folder": str(ROMULUS_HOME / "broker/control"),
        "polling_interval": 0.05,  # the default of one second would be added to every task
    }
)
# Commands turn this on when there is no Redis, so that they finish their work before they return.
RUN_TASKS_INLINE = False
HEARTBEAT_SECONDS = number("HEARTBEAT_SECONDS", 5.0, least=0.1)
BULK_WORKERS = number("BULK_WORKERS", 2, least=1)  # that `serve` starts when there is no Redis

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_VERBOSE = False
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

globals().update(env.email_url("EMAIL_URL", default="consolemail://"))
EMAIL_TIMEOUT = 10  # seconds; alerts are sent by the worker that trains
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "romulus@localhost")

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
TIME_ZONE = env.str("TIME_ZONE", "Europe/Paris")

STATIC_URL = "/static/"
# Served from the installed packages, so there is no collect step.
WHITENOISE_USE_FINDERS = True

METRICS_TOKEN = env.str("METRICS_TOKEN", "")
METRICS_SOURCES = ["romulus.monitoring.metrics.background_metrics", "dashboard.statistics.offer_metrics"]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("LOG_LEVEL", "WARNING").upper()},
    # Runs are logged by name instead of by Celery's task ids, and Django would repeat each refusal with its path.
    "loggers": {
        **{name: {"level": "WARNING"} for name in ("celery.app.trace", "celery.worker.strategy", "celery.beat")},
        "django.request": {"level": "ERROR"},
    },
}
