package com.acme.groovy

import dev.lockweave.DistributedLock
import groovy.transform.CompileStatic

import static com.acme.weaving.HeldLocks.keys

interface Job {
    String run(String id)
}

trait Greeter {
    String greet(String name) { keys() }
}

class Orders implements Greeter {
    String order(String id, int count = 1) { keys() }

    @DistributedLock(name = 'annotated', key = 'count')
    String annotated(String id, int count = 2) { keys() }

    static String reset(String id) { keys() }

    String greetBySuper() { Greeter.super.greet('super') }
}

@CompileStatic
class Compiled {
    static String lambda() {
        Job job = (String id) -> keys()
        job.run('a')
    }
}

class Main {
    static void main(String[] args) {
        def orders = new Orders()
        Job assigned = { keys() }
        println 'defaults ' + orders.order('a') + orders.order('b', 3)
        println 'annotation ' + orders.annotated('a')
        println 'static ' + Orders.reset('a')
        println 'trait ' + orders.greet('a') + orders.greetBySuper()
        println 'closure ' + assigned.run('a') + ({ keys() } as Job).run('b')
        println 'map ' + ([run: { keys() }] as Job).run('a')
        println 'lambda ' + Compiled.lambda()
    }
}
