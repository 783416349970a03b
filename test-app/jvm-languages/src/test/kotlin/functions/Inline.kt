package com.acme.kotlin

import com.acme.weaving.HeldLocks.keys

inline fun copiedFromFile(body: () -> String) = body()

/** Runs a copy of the function, and never loads its class. */
object InlineCaller {
    fun call() = copiedFromFile { keys() }
}

class WithPrivateInline {
    private inline fun helper(body: () -> String) = body()

    fun work() = helper { keys() }
}

/** Prints what a caller of an inline function does, once for each line that it reads. */
object InlineMain {
    @JvmStatic
    fun main(args: Array<String>) {
        while (readlnOrNull() != null) {
            println(WithPrivateInline().work() + runCatching { InlineCaller.call() }.getOrElse { it })
        }
    }
}
