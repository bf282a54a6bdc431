#include "cart.h"

#include <emscripten.h>

void Cart::Add(const std::string& article, int price, int quantity) { amounts_[article] += price * quantity; }

std::vector<std::string> Cart::Articles() const {
  std::vector<std::string> articles;
  for (const auto& [article, amount] : amounts_) articles.push_back(article);
  return articles;
}

int Cart::Total() const {
  int total = 0;
  for (const auto& [article, amount] : amounts_) total += amount;
  return total;
}

void Cart::Save() const { EM_ASM(localStorage.setItem("total", $0), Total()); }

int Shipping(int total) { return total >= 5000 ? 0 : 495; }
