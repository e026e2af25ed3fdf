// The upload form: refuses a file past the limit before sending it, takes a dropped file, and shows that it is sending.

const form = document.querySelector("#upload");
const input = form.elements.file;
const sending = form.querySelector("progress");

function checkSize() {
  input.setCustomValidity(input.files[0]?.size > Number(input.dataset.limit) ? input.dataset.tooLarge : "");
}

input.addEventListener("change", checkSize);
form.addEventListener("submit", () => (sending.hidden = false));
window.addEventListener("pageshow", () => (sending.hidden = true));
form.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dropping");
});
form.addEventListener("dragleave", () => form.classList.remove("dropping"));
form.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("dropping");
  input.files = event.dataTransfer.files;
  checkSize();
  form.requestSubmit();
});
