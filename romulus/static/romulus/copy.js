// Copies a field's value. Without HTTPS there is no clipboard, so the value is only selected.

for (const button of document.querySelectorAll("[data-copy]")) {
  // Reloading would otherwise post the form again, and replace what has just been copied.
  history.replaceState(null, "", button.dataset.onReload);
  button.addEventListener("click", async () => {
    const field = document.getElementById(button.dataset.copy);
    field.select();
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(field.value);
    button.textContent = button.dataset.copied;
  });
}
