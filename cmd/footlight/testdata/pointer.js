// Puts the pointer's place on the screen into the window's title, once the page has drawn itself with it there.
const { title } = document;
for (const type of ["pointermove", "dragover"]) {
  addEventListener(type, ({ screenX, screenY }) => requestAnimationFrame(() => top.postMessage(`${screenX},${screenY}`, "*")));
}
addEventListener("message", ({ data }) => {
  if (typeof data === "string") document.title = `${title} ${data} .`;
});
