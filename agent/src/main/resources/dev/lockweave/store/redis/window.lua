-- Dedupe and once: {mode: window, holder: owner, until: end of window}, and {ended: 1} after the
-- call. The key lasts until both the lease and the window have ended.
function lockTypes.window()
  -- How long the window has left, if this owner's call is running.
  local function windowLeft(key, owner)
    local holder, ends, ended = unpack(call('hmget', key, 'holder', 'until', 'ended'))
    return holder == owner and not ended and ends - now
  end

  return {
    acquire = function(key, owner, lease, window)
      local left = tonumber(window)
      if call('exists', key) == 0 then
        call('hset', key, 'mode', 'window', 'holder', owner, 'until', now + left)
      else
        left = windowLeft(key, owner)
        if not left then
          return busy(key)
        end
      end
      call('pexpire', key, math.max(lease, left))
      return DONE
    end,

    renew = function(key, owner, lease)
      local left = windowLeft(key, owner)
      if left and lease ~= '' then
        call('pexpire', key, math.max(lease, left))
      end
      return left and DONE or LOST
    end,

    release = function(key, owner, _, keepWindow)
      local holder, ends = unpack(call('hmget', key, 'holder', 'until'))
      if holder ~= owner then
        return LOST
      end
      if keepWindow ~= '' and ends - now > 1 then
        call('pexpire', key, ends - now)
        redis.pcall('hset', key, 'ended', '1')
      else
        call('del', key)
      end
      -- Waiters sleep for the time to live that they saw, which has just become shorter.
      return announceFree(key)
    end,

    holders = function(key)
      local holder, ended = unpack(call('hmget', key, 'holder', 'ended'))
      return holder and {{holder, call('pttl', key), ended and 0 or 1, holder, 'window'}} or {}
    end,
  }
end
