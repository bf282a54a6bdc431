// Draws a shop's admin page of at least 5,000 elements: menus, a form, cards with shadow roots, a table and articles.
export function draw() {
  const goods = ["Tea", "Jam", "Rye bread", "Olive oil", "Honey", "Oat milk", "Coffee", "Rice", "Lentils", "Pasta", "Cocoa"];
  const good = (i) => `${goods[i % goods.length]} ${100 + i} g`;
  const times = (count, markup) => Array.from({ length: count }, (_, i) => markup(i)).join("\n");
  const icon = `<svg class="icon" width="12" height="12" aria-hidden="true"><path d="M0 0h12v12z"/></svg>`;
  customElements.define("star-rating", class extends HTMLElement {
    connectedCallback() {
      this.attachShadow({ mode: "open" }).innerHTML = `<span role="img" aria-label="4 stars">★★★★</span> <slot></slot>`;
    }
  });
  document.body.insertAdjacentHTML("beforeend", `
    <header class="top"><nav aria-label="Main"><ul class="menu">${times(60, (i) => `
      <li class="menu-item"><a class="menu-link" href="/aisles/${i}">${icon}<span>Aisle ${i}</span></a></li>`)}
    </ul></nav><button data-testid="checkout" class="btn btn-primary">Check out</button></header>
    <main>
      <form aria-label="Filters">${times(40, (i) => `
        <div class="field"><label for="filter-${i}">Least of ${good(i)}</label>
          <input id="filter-${i}" name="filter-${i}" placeholder="Any"><small class="help">Leave empty for all</small></div>`)}
      </form>
      <section class="cards" aria-label="Products">${times(120, (i) => `
        <div class="card"><div class="card-body"><img alt="${good(i)}" width="40" height="40">
          <h3><a href="/products/${i}">${good(i)}</a></h3><p class="muted">Packed in week ${i % 52}, and <em>best</em> kept cool.</p>
          <star-rating>${i} reviews</star-rating></div>
          <div class="card-footer"><span class="price">$${i}.50</span> <button class="btn">${icon} Add to cart</button></div></div>`)}
      </section>
      <table class="orders"><caption>Orders</caption><tbody>${times(182, (i) => `
        <tr class="order"><td><input type="checkbox" aria-label="Select"></td><td><a href="/orders/${i}">Order ${7000 + i}</a></td>
          <td>${good(i)}</td><td class="number">${i % 9}</td><td><span class="badge">${i % 3 ? "Paid" : "Open"}</span></td>
          <td><button class="btn edit">Edit</button> <button class="btn delete">${icon} Delete</button></td></tr>`)}
      </tbody></table>${times(90, (i) => `
      <article><h2>News of day ${i}</h2><p>We now sell <strong>${good(i)}</strong>. ${"It comes from a farm near by. ".repeat(8)}
        <a href="/news/${i}">Read more</a></p></article>`)}
    </main>
    <footer><p id="clock">0</p></footer>`);
}
