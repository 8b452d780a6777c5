-- Lua's timed input: finds routes across a map of towns, and indexes their descriptions.
math.randomseed(2)
local function town(i)
  local name = ""
  for _ = 1, 3 + i % 4 do name = name .. string.char(96 + math.random(26)) end
  return {name = name .. i, x = math.random() * 900, y = math.random() * 900, roads = {}}
end
local towns = {}
for i = 1, 3000 do towns[i] = town(i) end
for i, from in ipairs(towns) do
  for _ = 1, 4 do
    local to = towns[(i + math.random(60)) % #towns + 1]
    table.insert(from.roads, {to = to, km = math.sqrt((from.x - to.x) ^ 2 + (from.y - to.y) ^ 2)})
  end
end

local Queue = {}
function Queue:push(item)
  local at = #self + 1
  while at > 1 and self[at // 2].km > item.km do self[at], at = self[at // 2], at // 2 end
  self[at] = item
end
function Queue:pop()
  local top, last, at = self[1], table.remove(self), 1
  while #self > 0 do
    local child = 2 * at
    if self[child + 1] and self[child + 1].km < self[child].km then child = child + 1 end
    if not self[child] or self[child].km >= last.km then self[at] = last break end
    self[at], at = self[child], child
  end
  return top
end

local index = {}
for start = 1, 32 do
  local queue, seen, lines = setmetatable({}, {__index = Queue}), {}, {}
  queue:push({at = towns[start * 7], km = 0})
  while #queue > 0 do
    local step = queue:pop()
    if not seen[step.at] then
      seen[step.at] = true
      lines[#lines + 1] = string.format("%s after %d km", step.at.name, math.floor(step.km))
      for _, road in ipairs(step.at.roads) do queue:push({at = road.to, km = step.km + road.km}) end
    end
  end
  table.sort(lines)
  for _, line in ipairs(lines) do
    local letters, km = line:match("^(%a+)%d+ after (%d+)")
    index[letters:sub(1, 2)] = (index[letters:sub(1, 2)] or 0) + tonumber(km)
  end
  print(lines[#lines], index.ab)
end
