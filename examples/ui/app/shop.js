const form = document.querySelector("form");
const cart = document.querySelector("tbody");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const row = cart.insertRow();
  for (const value of new FormData(form).values()) row.insertCell().textContent = value;

  const remove = document.createElement("button");
  remove.textContent = "Remove";
  remove.addEventListener("click", () => row.remove());
  row.insertCell().append(remove);
});
