// Loads a road map from JSON records, and searches it breadth first.
// Arguments: a seed, the number of towns and the number of searches.
var state = Number(scriptArgs[0]);
var townCount = Number(scriptArgs[1]);
var searches = Number(scriptArgs[2]);

function below(limit) {
  state = state * 48271 % 2147483647;
  return state % limit;
}

function record(id) {
  return JSON.stringify({
    name: "town-number-" + id,
    census: { people: below(90000), founded: 1200 + below(800) },
    roads: [(id + 1) % townCount, below(townCount), below(townCount)]
  });
}

function load() {
  var towns = [];
  for (var id = 0; id < townCount; ++id)
    towns.push({ facts: JSON.parse(record(id)), search: -1, hops: 0 });
  towns.forEach(function (town) {
    town.roads = town.facts.roads.map(function (to) { return towns[to]; });
  });
  return towns;
}

function totalHops(start, search) {
  var total = 0;
  var last = { town: start, next: null };
  start.search = search;
  start.hops = 0;
  for (var entry = last; entry; entry = entry.next) {
    var town = entry.town;
    total += town.hops;
    for (var i = 0; i < town.roads.length; ++i) {
      var other = town.roads[i];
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
  print(start.facts.name, totalHops(start, search));
}
