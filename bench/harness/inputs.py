"""Generates the workloads' input files. Equal arguments give equal text."""

from collections.abc import Sequence


class Random:
    """A generator whose sequence does not depend on Python's version."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def below(self, limit: int) -> int:
        self.state = self.state * 48271 % 2147483647
        return self.state % limit

    def skewed(self, limit: int) -> int:
        """Favours small numbers, as popularity does."""
        return self.below(self.below(limit) + 1)

    def words(self, count: int) -> list[str]:
        syllables = [first + last for first in "bdfgklmnprstvz" for last in "aeiou"]
        return [
            "".join(syllables[self.below(70)] for _ in range(2 + self.below(3)))
            for _ in range(count)
        ]

    def phrase(self, words: Sequence[str], length: int) -> str:
        return " ".join(words[self.skewed(len(words))] for _ in range(length))


def sat_problem(seed: int, variables: int, clauses: int) -> str:
    """A random 3-SAT problem."""
    random = Random(seed)

    def literal() -> int:
        return (random.below(variables) + 1) * (1 if random.below(2) else -1)

    lines = [f"{literal()} {literal()} {literal()} 0\n" for _ in range(clauses)]
    return f"p cnf {variables} {clauses}\n" + "".join(lines)


def access_log(seed: int, requests: int, visitors: int) -> str:
    """A web server's log, in the Common Log Format."""
    random = Random(seed)
    words = random.words(300)

    def line(second: int) -> str:
        visitor = random.skewed(visitors)
        address = f"10.{visitor >> 16}.{visitor >> 8 & 255}.{visitor & 255}"
        clock = f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"
        page = random.phrase(words, 2).replace(" ", "/")
        status = 200 if random.below(20) else 404
        return (
            f'{address} - - [01/Jan/2024:{clock} +0000] "GET /{page} HTTP/1.1"'
            f" {status} {random.skewed(90000)}\n"
        )

    return "".join(line(index * 86400 // requests) for index in range(requests))


def bibliography(seed: int, articles: int, most_authors: int) -> str:
    """An XML catalogue of articles."""
    random = Random(seed)
    words = random.words(2000)

    def article(index: int) -> str:
        authors = "".join(
            f"    <author>{random.phrase(words, 2)}</author>\n"
            for _ in range(1 + random.below(most_authors))
        )
        return (
            f'  <article key="journals/{index}" year="{1980 + random.below(45)}">\n'
            f"{authors}    <title>{random.phrase(words, 4 + random.below(6))}</title>\n"
            f"    <pages>{1 + random.skewed(40)}</pages>\n"
            f"    <abstract>{random.phrase(words, 10 + random.below(20))}</abstract>\n"
            "  </article>\n"
        )

    return f"<catalogue>\n{''.join(map(article, range(articles)))}</catalogue>\n"


def deployments(seed: int, services: int, most_settings: int) -> str:
    """A YAML list of services, as a cluster's configuration has."""
    random = Random(seed)
    words = random.words(500)

    def service(index: int) -> str:
        settings = "".join(
            f"    - name: {random.phrase(words, 1).upper()}\n"
            f'      value: "{random.phrase(words, 1 + random.below(5))}"\n'
            for _ in range(1 + random.below(most_settings))
        )
        return (
            f"- name: {random.phrase(words, 1)}-{index}\n"
            f"  replicas: {1 + random.skewed(9)}\n"
            f"  ports: [{random.below(9000)}, {random.below(9000)}]\n"
            f"  labels: {{team: {random.phrase(words, 1)}, tier: {random.below(3)}}}\n"
            f"  env:\n{settings}"
        )

    return "".join(map(service, range(services)))
