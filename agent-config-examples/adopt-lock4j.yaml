# Takes over from lock4j 2.2.7 on its Redisson executor. "lock4j" and 3000 are its defaults for
# lock4j.lock-key-prefix and lock4j.acquire-timeout: change them where the application does.
store: ${REDIS_URL:-redis://127.0.0.1:6379}
rules:
  - annotation: com.baomidou.lock.annotation.Lock4j
    replaces: com.baomidou.lock.aop.LockInterceptor#invoke
    exact-key: "lock4j:{blank(name) ? className + methodName : name}#{join('.', spelText(keys))}"
    wait: "{acquireTimeout < 0 ? 3000 : acquireTimeout}ms"
    lease: "{duration(expire, 'MILLISECONDS')}"
    on-busy: {throw: com.baomidou.lock.exception.LockFailureException}
    message: request failed,please retry it.
    # A method that keeps its lock after returning, or plugs in code of its own, is left to lock4j.
    mode: >-
      {autoRelease
        && executor ~= 'com.baomidou.lock.executor.(Redisson)?LockExecutor'
        && keyBuilderStrategy.startsWith('com.baomidou.lock.')
        && failStrategy.startsWith('com.baomidou.lock.') ? '' : 'off'}
