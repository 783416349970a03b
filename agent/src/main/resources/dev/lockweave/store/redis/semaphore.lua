-- {mode: semaphore, owner: end of lease, ...}. The number of permits comes with each request and
-- is not stored, so that a change needs no clean-up.
function lockTypes.semaphore()
  -- After a hand-over, this field has the text of the call that holds the owner's permit.
  local function shownField(owner)
    return 'shown:' .. owner
  end

  local function isHolder(key, owner)
    return (tonumber(call('hget', key, owner)) or 0) > now
  end

  -- The live holders, the first to expire first, and the dead ones.
  local function listHolders(key)
    local fields, values, live, dead = call('hgetall', key), {}, {}, {}
    for i = 1, #fields, 2 do
      values[fields[i]] = fields[i + 1]
    end
    for i = 1, #fields, 2 do
      local owner, ends = fields[i], tonumber(fields[i + 1])
      if ends and ends <= now then
        dead[#dead + 1] = owner
      elseif ends then
        live[#live + 1] = {values[shownField(owner)] or owner, ends - now, 1, owner, 'semaphore'}
        if ends - now < live[1][2] then
          live[1], live[#live] = live[#live], live[1]
        end
      end
    end
    return live, dead
  end

  return {
    acquire = function(key, owner, lease, permits)
      local fields = call('hlen', key)
      if fields > 0 and call('hget', key, 'mode') ~= 'semaphore' then
        return busy(key)
      end
      if fields > tonumber(permits) and not isHolder(key, owner) then
        local live, dead = listHolders(key)
        for _, expired in ipairs(dead) do
          call('hdel', key, expired, shownField(expired))
        end
        if #live >= tonumber(permits) then
          return {live[1][2], live[1][1]}
        end
      end
      call('hset', key, 'mode', 'semaphore', owner, now + lease)
      keepAtLeast(key, lease)
      return DONE
    end,

    renew = function(key, owner, lease, shown)
      if not isHolder(key, owner) then
        return LOST
      end
      if lease ~= '' then
        keepAtLeast(key, lease)
        call('hset', key, owner, now + lease)
      end
      if shown ~= '1' then
        redis.pcall('hset', key, shownField(owner), shown)
      end
      return DONE
    end,

    release = function(key, owner)
      local held = isHolder(key, owner)
      if call('hdel', key, owner, shownField(owner)) > 0 and call('hlen', key) == 1 then
        call('del', key)
      end
      return held and announceFree(key) or LOST
    end,

    holders = function(key)
      return (listHolders(key))
    end,
  }
end
