-- Runs a batch: a deadline, then for each key an operation with its type, an owner, a lease and one
-- more argument. Returns the time, then a result for each request that it reached.

local results = {now}

-- A batch that its sender has given up on must not come after the releases that undo it.
if now > tonumber(ARGV[4]) then
  return results
end

local operations = {}
for i = 1, #KEYS do
  local key, at = KEYS[i], 4 * i
  local code, owner = ARGV[at + 1], ARGV[at + 2]
  local operation = operations[code]
  if not operation then
    operation = lockType(string.sub(code, 2))[string.sub(code, 1, 1)]
    operations[code] = operation
  end

  local ok, result = pcall(operation, key, owner, ARGV[at + 3], ARGV[at + 4])
  if not ok then
    result = type(result) == 'table' and result.err or tostring(result)
    if string.find(result, 'non local key', 1, true) then
      return results
    end
    if string.find(result, 'WRONGTYPE', 1, true) then
      result = string.sub(code, 1, 1) == 'a' and 'it holds a value that is not a lock' or LOST
    end
  end
  if result == LOST and redis.pcall('exists', evictionMark(key, owner)) == 1 then
    result = EVICTED
  end
  results[i + 1] = result
end
return results
