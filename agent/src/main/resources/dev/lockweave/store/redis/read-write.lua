-- Redisson's RReadWriteLock: {mode: read or write, reader: count, writer:write: count}. Each
-- reader's lease is a key of its own, which is touched before the hash is changed: while the slot
-- moves that can fail, and the request is then sent again.
local function readWrite()
  local CHANNEL, WAKE_ONE, WAKE_ALL = 'redisson_rwlock:', '0', '1'

  local function leaseKey(key, reader, n)
    return stem(key) .. ':' .. reader .. ':rwlock_timeout:' .. n
  end

  local function leaseLeft(key, reader, count)
    local left = NO_KEY
    for n = 1, tonumber(count) or 0 do
      left = math.max(left, call('pttl', leaseKey(key, reader, n)))
    end
    return left == NO_KEY and importing and call('pttl', key) or left
  end

  -- Up to `most` live holders other than `except`, and the dead readers met on the way.
  local function survey(key, most, except)
    local fields, live, dead = call('hgetall', key), {}, {}
    for i = 1, #fields, 2 do
      local field = fields[i]
      if #live == most then
        break
      elseif field ~= 'mode' and field ~= except then
        local writer = string.match(field, '^(.*):write$')
        local left = writer and call('pttl', key) or leaseLeft(key, field, fields[i + 1])
        if left == NO_KEY then
          dead[#dead + 1] = field
        else
          live[#live + 1] = {writer or field, left, 1, writer or field, writer and 'w' or 'r'}
        end
      end
    end
    return live, dead
  end

  -- Takes a holder out, and says whether that has freed the lock.
  local function leave(key, field, live, dead)
    if #live == 0 then
      call('del', key)
      return true
    end
    call('hdel', key, field)
    for _, reader in ipairs(dead) do
      call('hdel', key, reader)
    end
    return false
  end

  local function reads(key, owner)
    return leaseLeft(key, owner, call('hget', key, owner)) ~= NO_KEY and call('hexists', key, owner) == 1
  end

  local read = {
    a = function(key, owner, lease)
      local mode = call('hget', key, 'mode')
      if mode ~= 'read' and call('exists', key) == 1 then
        return busy(key)
      end
      call('set', leaseKey(key, owner, 1), '1', 'px', lease)
      call('hset', key, 'mode', 'read', owner, '1')
      outlast(key, lease)
      return DONE
    end,

    n = function(key, owner, lease)
      if not reads(key, owner) then
        return LOST
      end
      if lease ~= '' then
        call('pexpire', leaseKey(key, owner, 1), lease)
        outlast(key, lease)
      end
      return DONE
    end,

    r = function(key, owner)
      if not reads(key, owner) then
        return LOST
      end
      local live, dead = survey(key, 1, owner)
      call('del', leaseKey(key, owner, 1))
      return leave(key, owner, live, dead) and announce(CHANNEL, key, WAKE_ONE) or DONE
    end,

    holders = function(key)
      return (survey(key))
    end,
  }

  local write = {
    a = function(key, owner, lease)
      if call('exists', key) == 1 and call('hexists', key, owner .. ':write') == 0 then
        local mode = call('hget', key, 'mode')
        if mode ~= 'read' and mode ~= 'write' then
          return busy(key)
        end
        local live, dead = survey(key, 1)
        if live[1] then
          return {live[1][2], live[1][1]}
        end
        for _, reader in ipairs(dead) do
          call('hdel', key, reader)
        end
        call('pexpire', key, lease)
      end
      call('hset', key, 'mode', 'write', owner .. ':write', '1')
      outlast(key, lease)
      return DONE
    end,

    n = function(key, owner, lease)
      if call('hexists', key, owner .. ':write') == 0 then
        return LOST
      end
      if lease ~= '' then
        outlast(key, lease)
      end
      return DONE
    end,

    r = function(key, owner)
      local field = owner .. ':write'
      if call('hexists', key, field) == 0 then
        return LOST
      end
      if not leave(key, field, survey(key, 1, field)) then
        call('hset', key, 'mode', 'read')
      end
      return announce(CHANNEL, key, WAKE_ALL)
    end,
  }

  return read, write
end

builders.r = readWrite

function builders.w()
  return select(2, readWrite())
end
