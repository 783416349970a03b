package com.acme.suspending

import dev.lockweave.DistributedLock
import dev.lockweave.LockBusyException
import dev.lockweave.LockLostException
import java.io.RandomAccessFile
import java.net.InetAddress
import java.net.Socket
import java.util.concurrent.Executors
import kotlinx.coroutines.*
import kotlinx.coroutines.flow.*
import org.springframework.transaction.TransactionDefinition
import org.springframework.transaction.reactive.*
import org.springframework.transaction.support.AbstractPlatformTransactionManager
import org.springframework.transaction.support.DefaultTransactionStatus
import org.springframework.transaction.support.TransactionTemplate
import reactor.core.publisher.Mono

@JvmInline value class Receipt(val text: String)

class Service {
  @DistributedLock(name = "k", key = ["id"], waitTime = "60s")
  suspend fun <T> waiting(id: String, body: suspend () -> T): T = body()

  @DistributedLock(name = "k", key = ["id"], waitTime = "0")
  suspend fun <T> atOnce(id: String, body: suspend () -> T): T {
    yield()
    return body()
  }

  @DistributedLock(name = "k", key = ["id"], waitTime = "0")
  fun <T> ordinary(id: String, body: () -> T): T = body()

  @DistributedLock(name = "k", key = ["id"], waitTime = "0", onBusy = "skip")
  suspend fun skipping(id: String) {
    error("The body ran")
  }

  @DistributedLock(name = "k", key = ["id"], waitTime = "0", onBusy = "return: -1")
  suspend fun count(id: String): Long = 1

  @DistributedLock(name = "k", key = ["id"])
  suspend fun receipt(id: String, suspends: Boolean): Receipt {
    if (suspends) delay(1)
    return Receipt("paid")
  }

  @DistributedLock(name = "k", key = ["id"])
  suspend fun attempt(id: String): Result<String> = Result.failure(ArithmeticException())
}

class RecordingTransactions(val probe: () -> Boolean) : AbstractReactiveTransactionManager() {
  var seenAtCommit = false

  override fun doGetTransaction(manager: TransactionSynchronizationManager) = Any()

  override fun doBegin(
      manager: TransactionSynchronizationManager,
      transaction: Any,
      definition: TransactionDefinition
  ) = Mono.empty<Void>()

  override fun doCommit(
      manager: TransactionSynchronizationManager,
      status: GenericReactiveTransaction
  ) = Mono.fromRunnable<Void> { seenAtCommit = probe() }

  override fun doRollback(
      manager: TransactionSynchronizationManager,
      status: GenericReactiveTransaction
  ) = Mono.empty<Void>()
}

class ThreadBoundTransactions : AbstractPlatformTransactionManager() {
  var commits = 0

  override fun doGetTransaction() = Any()

  override fun doBegin(transaction: Any, definition: TransactionDefinition) {}

  override fun doCommit(status: DefaultTransactionStatus) {
    commits++
  }

  override fun doRollback(status: DefaultTransactionStatus) {}
}

val service = Service()

/** Deletes the key without telling its holder, as an eviction would. */
fun deleteLock(id: String) =
    Socket(InetAddress.getLoopbackAddress(), Integer.getInteger("redis")).use { redis ->
      redis.getOutputStream().write("DEL lockweave:k:$id\r\n".toByteArray())
      expect(redis.getInputStream().bufferedReader().readLine(), ":1")
    }

fun <T> expect(actual: T, expected: T) = check(actual == expected) { "$actual is not $expected" }

/** Asks from another thread, which re-enters nothing. */
fun isHeld(id: String): Boolean {
  var held = false
  val thread = Thread {
    held = runCatching { service.ordinary(id) {} }.exceptionOrNull() is LockBusyException
  }
  thread.start()
  thread.join()
  return held
}

suspend fun CoroutineScope.hold(id: String): Job {
  val entered = CompletableDeferred<Unit>()
  val holder = launch {
    service.waiting(id) {
      entered.complete(Unit)
      awaitCancellation()
    }
  }
  entered.await()
  return holder
}

suspend fun CoroutineScope.run(name: String, id: String) {
  when (name) {
    "waitsWithoutBlockingItsOnlyThread" -> {
      var balance = 0
      List(50) {
            launch {
              service.waiting(id) {
                val before = balance
                delay(1)
                balance = before + 1
              }
            }
          }
          .joinAll()
      expect(balance, 50)
    }
    "resumesOnItsOwnDispatcher" -> {
      val own = Thread.currentThread()
      expect(service.waiting(id) { Thread.currentThread() }, own)
      service.waiting(id) { withContext(Dispatchers.IO) { delay(1) } }
      expect(Thread.currentThread(), own)
      expect(isHeld(id), false)
    }
    "reentersWithinOneCoroutine" -> {
      val inner = service.atOnce(id) { withContext(Dispatchers.IO) { service.atOnce(id) { 7 } } }
      expect(inner, 7)
    }
    "anOrdinaryCallReentersOnAnyThread" ->
        service.atOnce(id) {
          expect(service.ordinary(id) { 1 }, 1)
          withContext(Dispatchers.IO) { expect(service.ordinary(id) { 2 }, 2) }
          expect(service.ordinary(id) { 3 }, 3)
        }
    "aChildCoroutineDoesNotReenter" ->
        service.atOnce(id) {
          coroutineScope {
            for (dispatcher in listOf(Dispatchers.Default, Dispatchers.Unconfined)) {
              val child = async(dispatcher) { runCatching { service.atOnce(id) {} } }
              check(child.await().exceptionOrNull() is LockBusyException)
            }
          }
        }
    "runBlockingReentersItsThreadsLock" ->
        expect(service.ordinary(id) { runBlocking { service.atOnce(id) { 7 } } }, 7)
    "aFailureReleasesTheLock" -> {
      val early = runCatching { service.waiting(id) { throw ArithmeticException() } }
      val late = runCatching { service.atOnce(id) { throw ArithmeticException() } }
      check(listOf(early, late).all { it.exceptionOrNull() is ArithmeticException })
      expect(isHeld(id), false)
    }
    "aCancelledBodyKeepsItsLockUntilItHasEnded" -> {
      val entered = CompletableDeferred<Unit>()
      var heldInCleanUp = false
      val holder = launch {
        service.waiting(id) {
          try {
            entered.complete(Unit)
            awaitCancellation()
          } finally {
            withContext(NonCancellable) {
              delay(20)
              heldInCleanUp = isHeld(id)
            }
          }
        }
      }
      entered.await()
      holder.cancelAndJoin()
      expect(heldInCleanUp, true)
      expect(isHeld(id), false)
    }
    "aCancelledWaiterNeverRuns" -> {
      val holder = hold(id)
      var ran = false
      expect(withTimeoutOrNull(50) { service.waiting(id) { ran = true } }, null)
      holder.cancelAndJoin()
      expect(isHeld(id), false)
      expect(ran, false)
    }
    "onBusyGivesAValueOfTheKotlinType" -> {
      val holder = hold(id)
      expect(service.skipping(id), Unit)
      expect(service.count(id), -1L)
      holder.cancelAndJoin()
    }
    "aValueClassReachesTheCaller" -> {
      expect(service.receipt(id, false).text, "paid")
      expect(service.receipt(id, true).text, "paid")
      check(service.attempt(id).exceptionOrNull() is ArithmeticException)
    }
    "aBodyMayEmitToAFlow" -> expect(flow { service.waiting(id) { emit(1) } }.toList(), listOf(1))
    "aReturnedJobKeepsTheLock" -> {
      val mayEnd = CompletableDeferred<Unit>()
      service.ordinary(id) { launch { mayEnd.await() } }
      expect(isHeld(id), true)
      mayEnd.complete(Unit)
      service.waiting(id) {}
    }
    "aScalaFutureKeepsTheLock" -> {
      val promise = scala.concurrent.Promise.apply<String>()
      service.ordinary(id) { promise.future() }
      expect(isHeld(id), true)
      promise.failure(ArithmeticException())
      service.waiting(id) {}
    }
    "aVertxFutureKeepsTheLock" -> {
      val promise = io.vertx.core.Promise.promise<String>()
      service.ordinary(id) { promise.future() }
      expect(isHeld(id), true)
      promise.complete("done")
      service.waiting(id) {}
    }
    "aReactiveTransactionKeepsTheLockUntilItsCommit" -> {
      val transactions = RecordingTransactions { isHeld(id) }
      TransactionalOperator.create(transactions).executeAndAwait {
        service.atOnce(id) {}
        service.atOnce(id) {}
      }
      expect(transactions.seenAtCommit, true)
      expect(isHeld(id), false)
    }
    "aLostLockStopsAReactiveCommitInTheBody" -> {
      val routes: List<suspend (suspend () -> Unit) -> Unit> =
          listOf(
              { work -> work() },
              { work ->
                delay(1)
                work()
              },
              { work -> withContext(Dispatchers.IO) { work() } },
              { work -> coroutineScope { launch(Dispatchers.Default) { launch { work() } } } })
      for (reach in routes) {
        for (losesLock in listOf(false, true)) {
          val transactions = RecordingTransactions { true }
          val outcome = runCatching {
            service.waiting(id) {
              reach {
                TransactionalOperator.create(transactions).executeAndAwait {
                  delay(1)
                  if (losesLock) deleteLock(id)
                }
              }
            }
          }
          expect(transactions.seenAtCommit, !losesLock)
          // Spring 5's operator replaces the exception of any failed commit with one of its own.
          expect(outcome.isFailure, losesLock)
        }
      }
    }
    "aLostLockStopsAThreadBoundCommitAfterASuspension" -> {
      val transactions = ThreadBoundTransactions()
      val outcome = runCatching {
        service.waiting(id) {
          withContext(Dispatchers.IO) {
            TransactionTemplate(transactions).execute {}
            TransactionTemplate(transactions).execute { deleteLock(id) }
          }
        }
      }
      check(outcome.exceptionOrNull() is LockLostException)
      expect(transactions.commits, 1)
    }
    "aLostLockDoesNotStopTheCommitOfASibling" -> {
      val transactions = RecordingTransactions { true }
      val holder = hold(id)
      deleteLock(id)
      launch { TransactionalOperator.create(transactions).executeAndAwait {} }.join()
      holder.cancelAndJoin()
      expect(transactions.seenAtCommit, true)
    }
    "deposit" ->
        List(200) {
              launch(Dispatchers.Default) {
                service.waiting(id) {
                  RandomAccessFile(id, "rw").use { account ->
                    val before = account.readLine().toInt()
                    delay(1)
                    account.seek(0)
                    account.writeBytes("%03d".format(before + 1))
                  }
                }
              }
            }
            .joinAll()
    else -> error("There is no case $name")
  }
}

/** Each line names a case, which runs on a dispatcher with a single thread. */
fun main() {
  Executors.newSingleThreadExecutor().asCoroutineDispatcher().use { oneThread ->
    generateSequence(::readLine).forEach { line ->
      val words = line.split(" ")
      val outcome = runCatching {
        runBlocking { launch(oneThread) { run(words.first(), words.last()) } }
      }
      outcome.onFailure { it.printStackTrace() }
      println(outcome.fold({ "passed" }, { it.toString() }))
    }
  }
}
