# Reports on a web server's log: traffic by page, and each visitor's path.
{
  visitor = $1
  page = $7
  split($4, when, ":")
  second = when[2] * 3600 + when[3] * 60 + when[4]
  split(page, part, "/")

  hits[page]++
  bytes[part[2]] += $10
  if ($9 != 200)
    failures[page] = failures[page] " " visitor
  if (!(visitor in seen) || second - seen[visitor] > 1800)
    entries[++visits] = $0
  else
    moves[section[visitor]][part[2]]++
  seen[visitor] = second
  section[visitor] = part[2]
}

END {
  for (from in moves)
    for (to in moves[from])
      returns += (to in moves) && (from in moves[to])
  print NR, visits, length(seen), length(hits), length(failures), returns
  PROCINFO["sorted_in"] = "@val_num_desc"
  for (name in bytes)
    if (++shown <= 10)
      print name, bytes[name]
}
