// Starts Swagger UI on the API's schema, signed in by the session and following the theme.

const page = document.getElementById("api-page");
const root = document.documentElement;
const followTheme = () => root.classList.toggle("dark-mode", root.dataset.theme === "dark");

followTheme();
document.addEventListener("themechange", followTheme);
window.SwaggerUIBundle({
  domNode: page,
  url: page.dataset.schema,
  defaultModelsExpandDepth: -1,
  tryItOutEnabled: true,
  showMutatedRequest: false, // the curl line that people copy needs no CSRF token
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = page.dataset.csrf;
    return request;
  },
});
