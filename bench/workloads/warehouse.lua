-- Lua's training input: takes orders through a warehouse, and writes and reads back its journal.
math.randomseed(1)
local Shelf = {}
Shelf.__index = Shelf
Shelf.__lt = function(a, b) return a.stock < b.stock or (a.stock == b.stock and a.name < b.name) end
function Shelf.new(name) return setmetatable({name = name, stock = 50, moves = {}}, Shelf) end
function Shelf:take(count)
  if count > self.stock then error({short = count - self.stock}) end
  self.stock = self.stock - count
  table.insert(self.moves, -count)
  return count * 1.25
end

local function orders(n)
  return coroutine.wrap(function()
    for i = 1, n do coroutine.yield(i, ("bin%03d"):format(math.random(400)), math.random(9)) end
  end)
end

local total = 0
for _ = 1, 12 do
  local shelves, journal = {}, {}
  for id, name, count in orders(20000) do
    shelves[name] = shelves[name] or Shelf.new(name)
    local done, result = pcall(Shelf.take, shelves[name], count)
    if not done then shelves[name].stock = shelves[name].stock + 40 + result.short end
    journal[#journal + 1] = id .. ";" .. name:upper() .. ";" .. (done and result or "late")
  end
  for id, bin, cost in table.concat(journal, "\n"):gmatch("(%d+);BIN(%d+);([%w.]+)") do
    total = total + (tonumber(cost) or 0) + id % 7 + #bin:gsub("0", "") + math.floor(id / 3)
  end
  local ranked = {}
  for _, shelf in pairs(shelves) do ranked[#ranked + 1] = shelf end
  table.sort(ranked)
  for _, shelf in ipairs(ranked) do
    for k = 1, #shelf.moves do total = total - shelf.moves[k] * (k & 3) end
  end
  print(ranked[1].name, total)
end
