-- Runs a batch of requests. Request i is about KEYS[i], and has four arguments: `operation type`,
-- the owner, the lease and an option. Any further KEYS only declare side keys. Returns the time and
-- this server's number, then a result for each request that it reached.

local FIRST_REQUEST = 4
local results = {now, tonumber(serverNumber) or -1}

-- A server that the sender has not probed may have just lost its locks. And a batch that its sender
-- has given up on must not come after the releases that undo it.
if not serverNumber or now > tonumber(deadline) then
  return results
end

local inGracePeriod = now <= tonumber(graceEnd)

local function isEvicted(key, owner)
  return redis.pcall('exists', evictionMark(key, owner)) == 1
end

local function restoreOperation(name, kind)
  -- Nothing is granted in a grace period, so an agent's lock in the way is a stale copy, whose
  -- release the server lost. If its holder does live, it is told when it renews or releases.
  local function restoreLock(key, owner, lease, option)
    local result = kind.acquire(key, owner, lease, option)
    if result == DONE then
      return DONE
    end
    local others = holders(key)
    for _, other in ipairs(others) do
      if not isAgent(other[4]) then
        return result
      end
    end
    if not others[1] and not lockTypes[call('hget', key, 'mode')] then
      return result
    end
    call('del', key)
    return kind.acquire(key, owner, lease, option)
  end

  local function restoreWindow(key, owner, window)
    if kind.acquire(key, owner, window, window) == DONE then
      kind.release(key, owner, '', '1')
    elseif call('hget', key, 'mode') == 'window' then
      keepAtLeast(key, window)
    end
    return DONE
  end

  return function(key, owner, lease, option)
    if not inGracePeriod or isEvicted(key, owner) then
      return LOST
    end
    return (name == 'restore' and restoreLock or restoreWindow)(key, owner, lease, option)
  end
end

local function operationFor(request)
  local name, typeName = string.match(request, '(%a+) (%a+)')
  local kind = lockType(typeName)
  if name == 'acquire' and inGracePeriod then
    return function()
      return IN_GRACE_PERIOD
    end
  end
  return kind[name] or restoreOperation(name, kind)
end

local operations = {}
for i = 1, (#ARGV - FIRST_REQUEST + 1) / 4 do
  local key, at = KEYS[i], FIRST_REQUEST + 4 * (i - 1)
  local request, owner = ARGV[at], ARGV[at + 1]
  operations[request] = operations[request] or operationFor(request)

  local ok, result = pcall(operations[request], key, owner, ARGV[at + 2], ARGV[at + 3])
  if not ok then
    result = type(result) == 'table' and result.err or tostring(result)
    if string.find(result, 'non local key', 1, true) then
      return results
    end
    if string.find(result, 'WRONGTYPE', 1, true) then
      result = string.find(request, '^acquire') and 'it holds a value that is not a lock' or LOST
    end
  end
  if result == LOST and isEvicted(key, owner) then
    result = EVICTED
  end
  results[i + 2] = result
end
return results
