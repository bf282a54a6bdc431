#pragma once

#include <map>
#include <string>
#include <vector>

// Cart holds articles and their prices, in cents.
class Cart {
 public:
  void Add(const std::string& article, int price, int quantity = 1);
  std::vector<std::string> Articles() const;
  int Total() const;
  // Save keeps the total in the browser's storage, for the checkout page.
  void Save() const;

 private:
  std::map<std::string, int> amounts_;
};

// Shipping is free from 50.00.
int Shipping(int total);
