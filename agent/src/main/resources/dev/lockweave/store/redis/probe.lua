-- Asks a server what it is, and when its grace period ends. The first node to meet a server after a
-- restart or a promotion decides that, and records it for all others in the hash at `record`:
-- {epoch: run id/replication id before the promotion, ends: time}. KEYS[1] only picks the server.

-- What the sender knew of this server; `info` is the sender's own INFO where a script may not call
-- it; and `mustWrite` asks for a write, to find out whether the server accepts writes again.
local record, knownEpoch, knownEnd, callInfo, info, mustWrite = unpack(ARGV)

local RECORD_MILLIS = 24 * 3600 * 1000

-- A server is often out of reach for a while after its start: it loads its data, or waits for a
-- readiness check. Up to this age, holders may not have reached it yet.
local YOUNG_SECONDS, LOADED_BYTES_PER_SECOND = 60, 10000000

if redis.replicate_commands then
  redis.replicate_commands()
end

local ownInfo = ''
if callInfo ~= '' then
  for _, section in ipairs({'server', 'replication', 'memory'}) do
    local text = redis.pcall('info', section)
    ownInfo = ownInfo .. (type(text) == 'string' and text or '')
  end
  -- The sender then asks for INFO itself, and calls again.
  if ownInfo == '' then
    return {}
  end
  info = ownInfo
end

local function field(name)
  return string.match(info, '\n' .. name .. ':([^\r\n]*)') or ''
end

local function errorOf(reply)
  return type(reply) == 'table' and reply.err or nil
end

local clock = redis.call('time')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local run = field('run_id') .. '/'
local promoted = string.find(field('master_replid2'), '[^0]')
local epoch = promoted and run .. field('master_replid2') or run

-- A master forgets its former replication id after a while without replicas.
local function isThisEpoch(other)
  return other == epoch or other and not promoted and string.sub(other, 1, #run) == run
end

local function mayHaveLostLocks()
  local uptime = tonumber(field('uptime_in_seconds')) or 0
  local loadSeconds = (tonumber(field('used_memory')) or 0) / LOADED_BYTES_PER_SECOND
  return promoted or knownEpoch ~= '' or uptime < YOUNG_SECONDS + loadSeconds
end

local stored = redis.pcall('hmget', record, 'epoch', 'ends')
local recorded = isThisEpoch(stored[1])
local graceEnd = recorded and tonumber(stored[2])
  or isThisEpoch(knownEpoch) and tonumber(knownEnd)
  or mayHaveLostLocks() and now + GRACE_MILLIS
  or 0

local writeError = errorOf(stored)
if not writeError and field('role') ~= 'slave' then
  if not recorded or mustWrite ~= '' or redis.call('pttl', record) < RECORD_MILLIS / 2 then
    writeError = errorOf(redis.pcall('hset', record, 'epoch', epoch, 'ends', graceEnd))
    if not writeError then
      redis.call('pexpire', record, RECORD_MILLIS)
      recorded = true
    end
  end
end

local sideKey = string.find(record, '{', 1, true) and record .. ':' or '{' .. record .. '}'
local undeclared = errorOf(redis.pcall('exists', sideKey)) or ''
local mustDeclareKeys = string.find(undeclared, 'declared', 1, true)

return {now, ownInfo, epoch, graceEnd, recorded and 1 or 0, writeError or '', mustDeclareKeys and 1 or 0}
