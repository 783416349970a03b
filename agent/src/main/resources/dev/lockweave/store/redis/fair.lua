-- {mode: fair, holder: owner, until: end of lease, head: n, tail: n}, and for each waiter
-- {#n: owner, @owner: when it counts as dead}. The key stays while anyone queues.
function lockTypes.fair()
  local function readLock(key)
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
  -- one's place is placeLeft, and whether it has only now come to the front.
  local function firstWaiter(key, lock)
    local from, owner, deadAt = lock.head
    while lock.head <= lock.tail do
      owner = call('hget', key, '#' .. lock.head)
      deadAt = tonumber(call('hget', key, '@' .. owner)) or 0
      if deadAt > now then
        break
      end
      call('hdel', key, '#' .. lock.head, '@' .. owner)
      lock.head, owner = lock.head + 1, nil
    end
    if lock.head > from then
      call('hset', key, 'head', lock.head)
    end
    return owner, owner and deadAt - now, lock.head > from
  end

  local function wakeNext(key, owner)
    return wakeWaiters('lockweave_turn:', key, owner)
  end

  local function enqueue(key, lock, owner)
    if call('hset', key, '@' .. owner, now + FAIR_WAITER_TTL_MILLIS) == 1 then
      call('hset', key, '#' .. (lock.tail + 1), owner, 'tail', lock.tail + 1)
    end
    keepAtLeast(key, FAIR_WAITER_TTL_MILLIS)
  end

  return {
    acquire = function(key, owner, lease, waits)
      local lock = readLock(key)
      if not lock.fair and call('exists', key) == 1 then
        return busy(key)
      end
      local first, placeLeft, advanced = firstWaiter(key, lock)
      if lock.holder == owner or not lock.holder and (not first or first == owner) then
        call('hset', key, 'mode', 'fair', 'holder', owner, 'until', now + lease)
        if first then
          call('hdel', key, '@' .. owner)
        end
        call('pexpire', key, first and math.max(lease, FAIR_WAITER_TTL_MILLIS) or lease)
        return DONE
      end
      if waits ~= '' then
        enqueue(key, lock, owner)
      end
      if lock.holder then
        return {lock.left, lock.holder}
      end
      if advanced then
        wakeNext(key, first)
      end
      return {placeLeft, ''}
    end,

    renew = function(key, owner, lease)
      if readLock(key).holder ~= owner then
        return LOST
      end
      if lease ~= '' then
        keepAtLeast(key, lease)
        call('hset', key, 'until', now + lease)
      end
      return DONE
    end,

    release = function(key, owner)
      local lock = readLock(key)
      local held = lock.holder == owner
      if held then
        call('hdel', key, 'holder', 'until')
      elseif not lock.fair or call('hdel', key, '@' .. owner) == 0 then
        return LOST
      end
      local first = firstWaiter(key, lock)
      if lock.holder and not held then
        return DONE
      end
      if first then
        call('pexpire', key, FAIR_WAITER_TTL_MILLIS)
        return wakeNext(key, first)
      end
      call('del', key)
      return announceFree(key)
    end,

    holders = function(key)
      local lock = readLock(key)
      return lock.holder and {{lock.holder, lock.left, 1, lock.holder, 'fair'}} or {}
    end,
  }
end
