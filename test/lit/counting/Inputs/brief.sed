/^(; ModuleID|source_filename)/d
s/%[0-9]+ = call ptr asm sideeffect "[^"]*%gs:[^"]*", "[^"]*"\(i64 ([^,]+), ptr (elementtype\(i8\) )?([^)]+)\).*/update(\1, \3)/
