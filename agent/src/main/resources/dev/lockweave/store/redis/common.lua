-- The start of locks.lua and admin.lua. Everything that decides who holds a lock is in one hash at
-- the lock's key, because a cluster moves a slot key by key. The exception is Redisson's format
-- for readers.

local call = redis.call

-- Before Redis 5 a script may write after TIME only if it asks for this.
if redis.replicate_commands then
  redis.replicate_commands()
end

-- The publishing command; a hash tag for the key's slot, if the key needs one; and the servers that
-- the sender has probed, each as `id=number,deadline,end of grace period,redirected;`.
local publish, slotTag, knownServers = ARGV[1], ARGV[2], ARGV[3]

local clock = call('time')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

-- A server's id is its replication id, which changes when it restarts or is promoted. The sender
-- names it '?' where scripts may not call INFO, or where the server need not be checked.
local function findThisServer()
  local id = '?'
  if string.byte(knownServers) ~= string.byte(id) then
    local info = redis.pcall('info', 'replication')
    local isMaster = type(info) == 'string' and string.find(info, 'role:master', 1, true)
    local _, at = string.find(isMaster and info or '', 'master_replid:', 1, true)
    if not at then
      return nil
    end
    id = string.sub(info, at + 1, at + 40)
  end
  local _, at = string.find(knownServers, id, 1, true)
  if at then
    return string.match(knownServers, '^=(%d+),(%d+),(%d+),(%d)', at + 1)
  end
end

local serverNumber, deadline, graceEnd, redirected = findThisServer()

-- While a slot is being imported, a key that is missing here may still be on the other master.
local mayBeImporting = redirected ~= '0'

local DONE, LOST, EVICTED, IN_GRACE_PERIOD = 0, -1, -2, -3
local NO_KEY = -2

-- What the names of a key's channels and side keys are built on, so that they share its slot.
local function tagged(key)
  local open = string.find(key, '{', 1, true)
  if slotTag ~= '' then
    return slotTag .. key
  end
  return open and key or '{' .. key .. '}'
end

-- Waiters also poll, so it does no harm if the user may not publish.
local function tryToPublish(command, channel, message)
  local receivers = redis.pcall(command, channel, message)
  return type(receivers) == 'number' and receivers or 0
end

-- Returns how many clients were told. A plain PUBLISH goes to every node of a cluster, so it is
-- sent only if a client waits that cannot use a shard channel, as Redisson before 3.22 cannot.
local function wakeWaiters(prefix, key, message)
  local channel = prefix .. tagged(key)
  local receivers = tryToPublish(publish, channel, message)
  if publish == 'spublish' and (redis.pcall('pubsub', 'numsub', channel)[2] or 0) > 0 then
    receivers = receivers + tryToPublish('publish', channel, message)
  end
  return receivers
end

local function announceFree(key)
  return wakeWaiters('redisson_lock__channel:', key, '0')
end

local function evictionMark(key, owner)
  return tagged(key) .. ':lockweave_evicted:' .. owner
end

local function isAgent(owner)
  return string.sub(owner, 1, 2) == 'lw'
end

-- It always writes, with a command that needs no memory, because a full Redis lets a script finish
-- once it has written.
local function keepAtLeast(key, millis)
  call('pexpire', key, math.max(call('pttl', key), tonumber(millis)))
end

-- Each type is a function that builds its operations, so that a call pays only for those it uses:
--   acquire(key, owner, lease, option)  DONE, or {time to live, holder} of the lock in the way
--   renew(key, owner, lease, shown)     DONE or LOST. With an empty lease it only checks
--   release(key, owner, _, keepWindow)  how many clients were told, or LOST
--   holders(key)                        a list of {shown, time to live, running, owner, type}
local lockTypes, builtTypes = {}, {}

local function lockType(name)
  builtTypes[name] = builtTypes[name] or lockTypes[name]()
  return builtTypes[name]
end

local function holders(key)
  local mode = call('hget', key, 'mode')
  return lockType(lockTypes[mode] and mode or 'exclusive').holders(key)
end

local function busy(key)
  local first = holders(key)[1]
  return first and {first[2], first[1]} or {call('pttl', key), ''}
end
