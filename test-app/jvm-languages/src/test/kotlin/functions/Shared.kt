@file:JvmName("Shared")
@file:JvmMultifileClass

package com.acme.kotlin

import com.acme.weaving.HeldLocks.keys
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

fun inSharedClass(id: String) = keys()

/** Each resumption calls the method again, with a null id. */
suspend fun resumable(id: String): String {
    val atStart = keys()
    yield()
    yield()
    return atStart
}

fun runResumable() = runBlocking { resumable("a") }
