// Starts the API browser.

/** @type {(settings: object) => void} */
const startSwagger = Reflect.get(window, "SwaggerUIBundle");

startSwagger({
  dom_id: "#swagger-ui",
  url: "/api/v1/openapi.json",
  // These would be links inside buttons, which screen readers cannot reach.
  deepLinking: false,
  // The default validator is a service on the internet.
  validatorUrl: "none",
});
