package com.acme.kotlin

import com.acme.weaving.HeldLocks.keys
import dev.lockweave.DistributedLock

@JvmInline value class Sku(val text: String)

interface Priced {
    fun price(currency: String): String
}

@JvmInline
value class Money(val cents: Int) : Priced {
    fun spend(account: String) = keys()

    override fun price(currency: String) = keys()
}

interface Stock<T> {
    fun take(item: T): String
}

interface Greeter {
    fun greet(name: String): String = keys()
}

fun interface Job {
    fun run(id: String): String
}

class Customers : Greeter, Stock<Sku> {
    var balance: String = ""
        get() = field + keys()
        set(amount) {
            field = keys()
        }

    fun rename(id: String, name: String = "none") = keys()

    @JvmOverloads fun order(id: String, count: Int = 1) = keys()

    @JvmOverloads
    @DistributedLock(name = "annotated", key = ["count"])
    fun annotated(id: String, count: Int = 2) = keys()

    internal fun audit(id: String) = keys()

    fun reserve(sku: Sku) = keys()

    fun reserve(skus: List<String>, counts: IntArray, note: Any?) = keys()

    @JvmName("closeOnTheJvm") fun close(id: String) = keys()

    @JvmSynthetic fun hidden(id: String) = keys()

    inline fun copied(body: () -> String) = body()

    fun greetBySuper() = super.greet("super")

    override fun take(item: Sku) = keys()

    companion object Factory {
        @JvmStatic fun reset(id: String) = keys()

        @JvmStatic @JvmOverloads fun purge(id: String, days: Int = 7) = keys()

        fun create(id: String) = keys()

        fun schedule() = java.util.concurrent.Callable { keys() }
    }
}

class Everything {
    fun first() = java.util.concurrent.Callable { keys() }

    companion object {
        @JvmStatic fun second() = keys()

        fun third() = keys()
    }
}

class Reports {
    fun since(day: java.util.Date) = keys()

    fun since(sqlDay: java.sql.Date) = keys()

    fun between(from: Long?, to: Long?) = keys()

    fun between(to: Long, from: Long) = keys()

    fun export(id: String): String {
        fun header() = keys()
        return header()
    }
}

object Registry {
    fun register(id: String) = keys()
}

fun topLevel(id: String) = keys()

fun String.extension(times: Int) = keys()

fun byFileName() = keys()

/** Calls a method as Java would, by its name on the JVM. */
fun fromJava(type: Class<*>, self: Any?, name: String, vararg args: String) =
    type.getMethod(name, *args.map { it.javaClass }.toTypedArray()).invoke(self, *args)

fun main() {
    val customers = Customers()
    val type = Customers::class.java
    val tenant = System.getProperty("tenant", "t")
    println("jvmStatic " + Customers.reset("a") + fromJava(type, null, "reset", "b"))
    println("companion " + Customers.create("a"))
    println("object " + Registry.register("a"))
    println("defaults " + customers.rename("a"))
    println("overloads " + customers.order("a") + fromJava(type, customers, "order", "b"))
    println("staticOverloads " + Customers.purge("a") + fromJava(type, null, "purge", "b"))
    println("annotation " + fromJava(type, customers, "annotated", "a"))
    println("internal " + customers.audit("a"))
    println("valueArgument " + customers.reserve(Sku("a")))
    println("kotlinTypes " + customers.reserve(listOf("a"), intArrayOf(), null))
    println("valueReceiver " + Money(1).spend("a"))
    println("valueOverride " + Money(1).price("a") + (Money(1) as Priced).price("b"))
    println("valueBridge " + customers.take(Sku("a")))
    println("jvmName " + customers.close("a"))
    println("jvmSynthetic " + customers.hidden("a"))
    customers.balance = "a"
    println("property " + customers.balance)
    println("topLevel " + topLevel("a") + byFileName())
    println("extension " + "a".extension(2))
    println("multiFile " + inSharedClass("a"))
    println("interfaceBody " + customers.greet("a") + customers.greetBySuper())
    println("lambda " + Job { tenant.drop(1) + keys() }.run("a") + Job(::unselected).run("b") + unselected("c"))
    println("namedLambda " + Customers.schedule().call())
    println("wildcard " + Everything().first().call() + Everything.second() + Everything.third())
    println("sameSimpleName " + Reports().since(java.util.Date(5)) + Reports().between(1L as Long?, 2L))
    println("localFunction " + Reports().export("a"))
    println("suspend " + runResumable())
}

fun unselected(id: String) = keys()
