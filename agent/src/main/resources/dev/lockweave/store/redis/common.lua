-- The start of every script. All that decides who holds a lock is in one hash at the lock's key,
-- because a cluster moves a slot key by key. The exception is Redisson's format for readers.

local call = redis.call

-- The publishing command; a hash tag for this slot, if a key needs one; and whether the slot is
-- being imported, in which case a key that is missing here may still be on the other master.
local publish, slotTag, importing = ARGV[1], ARGV[2], ARGV[3] ~= ''

local clock = call('time')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local DONE, LOST, EVICTED = 0, -1, -2
local NO_KEY = -2

-- What the names of a key's channels and side keys are built on, so that they share its slot.
local function stem(key)
  local open = string.find(key, '{', 1, true)
  if slotTag ~= '' and string.find(key, '[{}]') and not string.find(key, '^[^{]*{[^}]+}') then
    return slotTag .. key
  end
  return open and key or '{' .. key .. '}'
end

-- Returns how many clients heard. Waiters also poll, so a user who may not publish does no harm.
local function announce(channel, key, message)
  local heard = redis.pcall(publish, channel .. stem(key), message)
  return type(heard) == 'number' and heard or 0
end

local function freed(key)
  return announce('redisson_lock__channel:', key, '0')
end

local function evictionMark(key, owner)
  return stem(key) .. ':lockweave_evicted:' .. owner
end

-- Makes the key last at least this long. It always writes, and with a command that needs no
-- memory: once a script has written, a full Redis lets it finish.
local function outlast(key, millis)
  call('pexpire', key, math.max(call('pttl', key), tonumber(millis)))
end

-- Each type is a function that builds its operations, so that a call pays only for those it uses:
--   a(key, owner, lease, condition)  acquire: DONE, or {time to live, holder} of the obstacle
--   n(key, owner, lease, shown)      renew, or only check if lease is empty: DONE or LOST
--   r(key, owner, _, keepWindow)     release: how many clients heard, or LOST
--   holders(key)                     a list of {shown, time to live, running, owner, type}
local builders, built = {}, {}

local function lockType(letter)
  built[letter] = built[letter] or builders[letter]()
  return built[letter]
end

local function holders(key)
  local mode = call('hget', key, 'mode')
  local letters = {read = 'r', write = 'r', fair = 'f', semaphore = 's', window = 'd'}
  return lockType(letters[mode] or 'x').holders(key)
end

local function busy(key)
  local first = holders(key)[1]
  return first and {first[2], first[1]} or {call('pttl', key), ''}
end
