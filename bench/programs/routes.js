// Loads a road map from JSON records, and searches it breadth first.
// Arguments: a seed, the number of towns and the number of searches.
// It is ES5, which is what MuJS runs.
/* eslint-disable no-var, no-shadow */
/**
 * @typedef {object} Town
 * @property {{name: string, roads: number[]}} facts
 * @property {number} search
 * @property {number} hops
 * @property {Town[]} [roads]
 * @typedef {{town: Town, next: ?Entry}} Entry
 */
/** @type {{scriptArgs: string[], print(name: string, hops: number): void}} */
var host = /** @type {any} */ (this);
var state = Number(host.scriptArgs[0]);
var townCount = Number(host.scriptArgs[1]);
var searches = Number(host.scriptArgs[2]);

/** @param {number} limit */
function below(limit) {
  state = state * 48271 % 2147483647;
  return state % limit;
}

/** @param {number} id */
function record(id) {
  return JSON.stringify({
    name: 'town-number-' + id,
    census: { people: below(90000), founded: 1200 + below(800) },
    roads: [(id + 1) % townCount, below(townCount), below(townCount)]
  });
}

function load() {
  /** @type {Town[]} */
  var towns = [];
  for (var id = 0; id < townCount; ++id)
    towns.push({ facts: JSON.parse(record(id)), search: -1, hops: 0 });
  towns.forEach(function (town) {
    town.roads = town.facts.roads.map(function (to) { return towns[to]; });
  });
  return towns;
}

/** @param {Town} start @param {number} search */
function totalHops(start, search) {
  var total = 0;
  /** @type {Entry} */
  var last = { town: start, next: null };
  start.search = search;
  start.hops = 0;
  for (var entry = /** @type {?Entry} */ (last); entry; entry = entry.next) {
    var town = entry.town;
    total += town.hops;
    var roads = /** @type {Town[]} */ (town.roads);
    for (var i = 0; i < roads.length; ++i) {
      var other = roads[i];
      if (other.search !== search) {
        other.search = search;
        other.hops = town.hops + 1;
        last = last.next = { town: other, next: null };
      }
    }
  }
  return total;
}

var towns = load();
for (var search = 0; search < searches; ++search) {
  var start = towns[below(townCount)];
  host.print(start.facts.name, totalHops(start, search));
}
