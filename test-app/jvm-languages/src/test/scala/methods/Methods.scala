package com.acme

import com.acme.weaving.HeldLocks.keys

package object billing {
  def inPackage(id: String): String = keys()
}

package billing {
  trait Job {
    def run(id: String): String
  }

  trait Greeter {
    def greet(name: String): String = keys()
  }

  class Orders extends Greeter {
    def order(id: String, count: Int = 1): String = keys()

    def ship(id: String, count: Int = 1): String = {
      def label(): String = keys()
      label()
    }

    def greetBySuper(): String = super.greet("super")

    private def audit(id: String): String = keys()

    class Auditor {
      def run(): String = audit("a")
    }
  }

  object Orders {
    def reset(id: String): String = keys()

    def schedule(): () => String = () => keys()
  }

  object Outer {
    object Inner {
      def register(id: String): String = keys()
    }
  }

  class Money(val cents: Int) extends AnyVal {
    def spend(account: String): String = keys()
  }

  class Counter[@specialized(Int) T] {
    def add(amount: T): String = keys()
  }

  object Main {
    def main(args: Array[String]): Unit = {
      val orders = new Orders
      val tenant = System.getProperty("tenant", "t")
      val job: Job = id => tenant.drop(1) + keys()
      val fromJava = classOf[Orders].getMethod("reset", classOf[String]).invoke(null, "b")
      println("object " + Orders.reset("a") + fromJava)
      println("nestedObject " + Outer.Inner.register("a"))
      println("packageObject " + inPackage("a"))
      println("defaults " + orders.order("a"))
      println("wildcard " + orders.ship("a"))
      println("trait " + orders.greet("a") + orders.greetBySuper())
      println("private " + new orders.Auditor().run())
      println("valueClass " + new Money(1).spend("a"))
      println("specialized " + new Counter[Int].add(1))
      println("lambda " + job.run("a"))
      println("namedLambda " + Orders.schedule()())
    }
  }
}
