-- Lua's training input: builds a Markov chain of words, and writes text from it.
local state = 1
local function below(limit)
  state = state * 48271 % 2147483647
  return state % limit + 1
end

local followers, previous = {}, "word-1"
for _ = 1, 60000 do
  local word = "word-" .. below(below(8000))
  followers[previous] = followers[previous] or {}
  table.insert(followers[previous], { word = word })
  previous = word
end

local letters = 0
for _ = 1, 20000 do
  local sentence, word = {}, "word-1"
  for i = 1, 12 do
    local choices = followers[word] or followers["word-1"]
    word = choices[below(#choices)].word
    sentence[i] = { word, word:upper() }
  end
  for _, forms in ipairs(sentence) do
    letters = letters + #table.concat(forms, " ")
  end
end
print(letters)
