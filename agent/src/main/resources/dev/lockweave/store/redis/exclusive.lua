-- Redisson's RLock: {owner: 1}. After a hand-over the value is the text of the call that has it.
function lockTypes.exclusive()
  return {
    acquire = function(key, owner, lease)
      if call('exists', key) == 0 then
        call('hset', key, owner, '1')
      elseif call('hexists', key, owner) == 0 then
        return busy(key)
      end
      call('pexpire', key, lease)
      return DONE
    end,

    renew = function(key, owner, lease, shown)
      local before = call('hget', key, owner)
      if not before then
        return LOST
      end
      if lease ~= '' then
        call('pexpire', key, lease)
      end
      if shown ~= before then
        redis.pcall('hset', key, owner, shown)
      end
      return DONE
    end,

    release = function(key, owner)
      return call('hdel', key, owner) == 1 and announceFree(key) or LOST
    end,

    holders = function(key)
      if call('hlen', key) ~= 1 then
        return {}
      end
      local owner, value = unpack(call('hgetall', key))
      local isCount = string.find(value, '^%d+$')
      if not isCount and not isAgent(owner) then
        return {}
      end
      return {{isCount and owner or value, call('pttl', key), 1, owner, 'exclusive'}}
    end,
  }
end
