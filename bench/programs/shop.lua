-- usage: lua shop.lua SEED REQUESTS SIGN-IN-PERCENT
-- A web shop through a busy day and a quiet night. It keeps sessions and a cache
-- of pages, which expire, and accounts and orders, which stay.
local seed, requests, sign_in_percent = table.unpack(arg)
local DAY = 1000
requests, sign_in_percent = tonumber(requests), tonumber(sign_in_percent)
math.randomseed(tonumber(seed))
local random = math.random

-- Favours small numbers, as popularity does.
local function skewed(limit) return random(random(random(limit))) end

local words = {}
for index = 1, 2000 do
  local letters = {}
  for place = 1, random(3, 10) do letters[place] = random(97, 122) end
  words[index] = string.char(table.unpack(letters))
end

local function phrase(length)
  local parts = {}
  for place = 1, length do parts[place] = words[random(#words)] end
  return table.concat(parts, " ")
end

local now, timers = 0, {}
local accounts, sessions, pages = {}, {}, {}
local session_count, bytes_sent = 0, 0

local function keep(store, key, value, ticks)
  store[key] = value
  local due = timers[now + ticks] or {}
  timers[now + ticks] = due
  due[#due + 1] = function() store[key] = nil end
  return value
end

local function register()
  local account = { name = phrase(2), address = phrase(6), orders = {} }
  accounts[#accounts + 1] = account
  return account
end

local function sign_in()
  local is_new = #accounts == 0 or random(5) == 1
  session_count = session_count + 1
  local session = {
    account = is_new and register() or accounts[skewed(#accounts)],
    token = ("%016x%016x"):format(random(0), random(0)),
    cart = {},
    visited = {},
  }
  -- Some visitors ask to be remembered.
  local ticks = random(20) == 1 and 7 * DAY or DAY // 20 + skewed(DAY // 2)
  return keep(sessions, session_count, session, ticks)
end

local function render(path)
  local body = ("<h1>%s</h1><p>%s</p>"):format(path, phrase(5 + skewed(150)))
  local page = { body = body, headers = { etag = ("%x"):format(random(0)) } }
  return keep(pages, path, page, random(3) == 1 and DAY // 24 or DAY // 2)
end

local function check_out(session)
  local order = { placed = now }
  for index, item in ipairs(session.cart) do
    order[index] = { product = item.product, price = item.count * random(200) }
  end
  table.insert(session.account.orders, order)
  session.cart = {}
end

local function parse(line)
  local path, query = line:match("^GET ([^?]*)%?(%S*)")
  local request = { path = path }
  for name, value in query:gmatch("(%w+)=(%w+)") do request[name] = value end
  return request
end

local function serve(line)
  local request = parse(line)
  local session = random(100) <= sign_in_percent and sign_in()
    or sessions[tonumber(request.session)]
  local page = pages[request.path] or render(request.path)
  if session then
    session.visited[#session.visited % 16 + 1] = request.path
    if random(4) == 1 then
      table.insert(session.cart, { product = request.path, count = random(3) })
      if random(8) == 1 then check_out(session) end
    end
  end
  local reply = "ETag: " .. page.headers.etag .. "\r\n\r\n" .. page.body
  bytes_sent = bytes_sent + #reply
end

while now < 2 * DAY do
  for _ = 1, requests // (now < DAY and DAY or 20 * DAY) do
    local session = session_count + 1 - skewed(session_count + 1)
    serve(("GET /products/%d?session=%d HTTP/1.1"):format(skewed(requests), session))
  end
  for _, expire in ipairs(timers[now] or {}) do expire() end
  timers[now] = nil
  now = now + 1
  -- A quiet service allocates too little to drive the collector.
  if now > DAY and now % (DAY // 4) == 0 then collectgarbage() end
end

print(#accounts, session_count, bytes_sent)
local status = assert(io.open("/proc/self/status")):read("a")
io.stderr:write("steady resident KiB: ", status:match("VmRSS:%s*(%d+)"), "\n")
