-- {mode: fair, holder: owner, until: end of lease, head: n, tail: n}, and for each waiter
-- {#n: owner, @owner: when it counts as dead}. The key stays while anyone queues.
function builders.f()
  local function read(key)
    local mode, holder, ends, head, tail =
      unpack(call('hmget', key, 'mode', 'holder', 'until', 'head', 'tail'))
    local left = (tonumber(ends) or 0) - now
    return {
      fair = mode == 'fair',
      holder = mode == 'fair' and left > 0 and holder,
      left = left,
      head = tonumber(head) or 1,
      tail = tonumber(tail) or 0,
    }
  end

  -- Drops those at the front who died or gave up. Returns the first who is left, how long that
  -- one's place is kept, and whether it has only now come to the front.
  local function front(key, lock)
    local from, owner, due = lock.head
    while lock.head <= lock.tail do
      owner = call('hget', key, '#' .. lock.head)
      due = tonumber(call('hget', key, '@' .. owner)) or 0
      if due > now then
        break
      end
      call('hdel', key, '#' .. lock.head, '@' .. owner)
      lock.head, owner = lock.head + 1, nil
    end
    if lock.head > from then
      call('hset', key, 'head', lock.head)
    end
    return owner, owner and due - now, lock.head > from
  end

  local function turn(key, owner)
    return announce('lockweave_turn:', key, owner)
  end

  local function queue(key, lock, owner)
    if call('hset', key, '@' .. owner, now + PLACE) == 1 then
      call('hset', key, '#' .. (lock.tail + 1), owner, 'tail', lock.tail + 1)
    end
    outlast(key, PLACE)
  end

  return {
    a = function(key, owner, lease, waits)
      local lock = read(key)
      if not lock.fair and call('exists', key) == 1 then
        return busy(key)
      end
      local first, kept, advanced = front(key, lock)
      if lock.holder == owner or not lock.holder and (not first or first == owner) then
        call('hset', key, 'mode', 'fair', 'holder', owner, 'until', now + lease)
        if first then
          call('hdel', key, '@' .. owner)
        end
        call('pexpire', key, first and math.max(lease, PLACE) or lease)
        return DONE
      end
      if waits ~= '' then
        queue(key, lock, owner)
      end
      if lock.holder then
        return {lock.left, lock.holder}
      end
      if advanced then
        turn(key, first)
      end
      return {kept, ''}
    end,

    n = function(key, owner, lease)
      if read(key).holder ~= owner then
        return LOST
      end
      if lease ~= '' then
        outlast(key, lease)
        call('hset', key, 'until', now + lease)
      end
      return DONE
    end,

    r = function(key, owner)
      local lock = read(key)
      local held = lock.holder == owner
      if held then
        call('hdel', key, 'holder', 'until')
      elseif not lock.fair or call('hdel', key, '@' .. owner) == 0 then
        return LOST
      end
      local first = front(key, lock)
      if lock.holder and not held then
        return DONE
      end
      if first then
        call('pexpire', key, PLACE)
        return turn(key, first)
      end
      call('del', key)
      return freed(key)
    end,

    holders = function(key)
      local lock = read(key)
      return lock.holder and {{lock.holder, lock.left, 1, lock.holder, 'f'}} or {}
    end,
  }
end
