-- Redisson's RReadWriteLock: {mode: read or write, reader: count, writer:write: count}. Each
-- reader's lease is a key of its own, which is touched before the hash is changed: while the slot
-- moves that can fail, and the request is then sent again.
local function readAndWriteTypes()
  local CHANNEL, WAKE_ONE, WAKE_ALL = 'redisson_rwlock:', '0', '1'

  -- Holds back new readers. Its value, `until owner`, is no number, so Redisson passes over it.
  local WAITING_WRITER = 'lockweave_waiting_writer'

  local function leaseKey(key, reader)
    return tagged(key) .. ':' .. reader .. ':rwlock_timeout:1'
  end

  -- A reader whose lease cannot be trusted or read counts as alive for as long as the hash. Up to
  -- 3.8.0 Redisson renews only the hash, and some servers refuse a key that was not declared.
  local function leaseLeft(key, reader)
    local left = isAgent(reader) and redis.pcall('pttl', leaseKey(key, reader))
    if type(left) ~= 'number' or left == NO_KEY and mayBeImporting then
      return call('pttl', key)
    end
    return left
  end

  -- Up to `limit` live holders other than `except`, and the dead readers met on the way.
  local function listHolders(key, limit, except)
    local fields, live, dead = call('hgetall', key), {}, {}
    for i = 1, #fields, 2 do
      local field = fields[i]
      if #live == limit then
        break
      elseif field ~= 'mode' and field ~= WAITING_WRITER and field ~= except then
        local writer = string.match(field, '^(.*):write$')
        local left = writer and call('pttl', key) or leaseLeft(key, field)
        local shown = writer and isAgent(fields[i + 1]) and fields[i + 1] or writer or field
        if left == NO_KEY then
          dead[#dead + 1] = field
        else
          live[#live + 1] = {shown, left, 1, writer or field, writer and 'write' or 'read'}
        end
      end
    end
    return live, dead
  end

  -- For how long new readers are held back, and for which writer.
  local function waitingWriter(value)
    local ends, writer = string.match(value or '', '^(%d+) (.*)$')
    if ends and tonumber(ends) > now then
      return ends - now, writer
    end
  end

  local function removeFields(key, fields)
    for _, field in ipairs(fields) do
      call('hdel', key, field)
    end
  end

  local function isReader(key, owner)
    return call('hexists', key, owner) == 1
      and (call('pttl', leaseKey(key, owner)) ~= NO_KEY or mayBeImporting)
  end

  local read = {
    acquire = function(key, owner, lease, restoring)
      local mode, writer, count = unpack(call('hmget', key, 'mode', WAITING_WRITER, owner))
      if mode ~= 'read' and call('exists', key) == 1 then
        return busy(key)
      end
      local heldBack = waitingWriter(writer)
      if heldBack and not count and restoring == '' then
        return {heldBack, busy(key)[2]}
      end
      call('set', leaseKey(key, owner), '1', 'px', lease)
      call('hset', key, 'mode', 'read', owner, '1')
      keepAtLeast(key, lease)
      return DONE
    end,

    renew = function(key, owner, lease)
      if not isReader(key, owner) then
        return LOST
      end
      if lease ~= '' then
        call('pexpire', leaseKey(key, owner), lease)
        keepAtLeast(key, lease)
      end
      return DONE
    end,

    release = function(key, owner)
      if not isReader(key, owner) then
        return LOST
      end
      local live, dead = listHolders(key, 1, owner)
      call('del', leaseKey(key, owner))
      local heldBack = not live[1] and waitingWriter(call('hget', key, WAITING_WRITER))
      if live[1] or heldBack then
        call('hdel', key, owner)
        removeFields(key, dead)
      else
        call('del', key)
      end
      if heldBack then
        call('pexpire', key, heldBack)
      end
      return live[1] and DONE or wakeWaiters(CHANNEL, key, WAKE_ONE)
    end,

    holders = function(key)
      return (listHolders(key))
    end,
  }

  -- Redisson 3.8.0 knows only the message that wakes one waiter, whose release then wakes the next.
  local function wakeAll(key)
    wakeWaiters(CHANNEL, key, WAKE_ONE)
    return wakeWaiters(CHANNEL, key, WAKE_ALL)
  end

  local function stopWaiting(key, owner)
    if select(2, waitingWriter(call('hget', key, WAITING_WRITER))) ~= owner then
      return LOST
    end
    call('hdel', key, WAITING_WRITER)
    if call('hlen', key) == 1 then
      call('del', key)
    end
    return wakeAll(key)
  end

  local write = {
    acquire = function(key, owner, lease, waits)
      if call('exists', key) == 1 and call('hexists', key, owner .. ':write') == 0 then
        local mode = call('hget', key, 'mode')
        if mode ~= 'read' and mode ~= 'write' then
          return busy(key)
        end
        local live = listHolders(key, 1)
        if live[1] then
          if mode == 'read' and waits ~= '' then
            call('hset', key, WAITING_WRITER, (now + WRITER_WAIT_MILLIS) .. ' ' .. owner)
          end
          return {live[1][2], live[1][1]}
        end
        call('del', key)
      end
      call('hset', key, 'mode', 'write', owner .. ':write', '1')
      keepAtLeast(key, lease)
      return DONE
    end,

    renew = function(key, owner, lease, shown)
      local before = call('hget', key, owner .. ':write')
      if not before then
        return LOST
      end
      if lease ~= '' then
        keepAtLeast(key, lease)
      end
      if shown ~= before then
        redis.pcall('hset', key, owner .. ':write', shown)
      end
      return DONE
    end,

    release = function(key, owner)
      local field = owner .. ':write'
      if call('hexists', key, field) == 0 then
        return stopWaiting(key, owner)
      end
      if listHolders(key, 1, field)[1] then
        call('hdel', key, field)
        call('hset', key, 'mode', 'read')
      else
        call('del', key)
      end
      return wakeAll(key)
    end,

    holders = read.holders,
  }

  return read, write
end

lockTypes.read = readAndWriteTypes

function lockTypes.write()
  return select(2, readAndWriteTypes())
end
