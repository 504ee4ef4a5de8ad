import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { compile } from '../support/recording';
import { scratchFolder } from '../support/scratch';

const source = `#include <map>
#include <string>
#include <vector>

struct Row { std::string sku; int quantity; };
const std::map<std::string, int> prices{{"apple", 30}, {"pear", 45}};

long total(const std::vector<Row>& rows) {
  long sum = 0;
  for (size_t index = 0; index < rows.size(); index++) {
    const Row& row = rows[index];
    sum += prices.at(row.sku) * row.quantity;
  }
  return sum;
}

int main() {
  std::vector<Row> rows;
  for (int i = 0; i < 100000; i++) rows.push_back({i % 2 ? "apple" : "pear", i % 7});
  rows[73421].sku = "quince";
  return total(rows) < 0;
}
`;

/** A folder in which F5 runs a program that dies of one bad key among 100,000 rows. */
export function importExample() {
  const folder = path.join(scratchFolder({ 'shop/import.cpp': source }), 'shop');
  const program = compile(path.join(folder, 'import.cpp'));
  const launch = { name: 'Import', type: 'landingpad', request: 'launch', program };
  mkdirSync(path.join(folder, '.vscode'));
  writeFileSync(path.join(folder, '.vscode', 'launch.json'), JSON.stringify({ configurations: [launch] }));
  return folder;
}
