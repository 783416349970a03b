<?xml version="1.0" encoding="ISO-8859-1"?>
<!-- As Spring 2 had it. It is only scanned, and the DTD that it names is not there. -->
<!DOCTYPE beans PUBLIC "-//SPRING//DTD BEAN 2.0//EN" "spring-beans-2.0.dtd">
<beans>
  <bean name="books,ledger" class="org.springframework.transaction.interceptor.TransactionProxyFactoryBean">
    <property name="target" ref="jobs"/>
  </bean>
  <bean id="closeDayJob" class="org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean">
    <property name="targetObject"><ref local="ledger"/></property>
    <property name="targetMethod"><value>closeDay</value></property>
  </bean>
  <bean id="closeDayTrigger" class="org.springframework.scheduling.quartz.CronTriggerBean">
    <property name="jobDetail" ref="closeDayJob"/>
    <property name="cronExpression"><value> 0 30 23 ? * 2-6 * </value></property>
  </bean>
  <bean class="org.springframework.scheduling.quartz.SchedulerFactoryBean">
    <property name="triggers">
      <list>
        <ref local="closeDayTrigger"/>
        <bean class="org.springframework.scheduling.quartz.CronTriggerBean">
          <property name="cronExpression" value="0 0 1 L * ?"/>
          <property name="jobDetail">
            <bean class="org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean">
              <property name="targetBeanName" value="jobs"/>
              <property name="targetMethod" value="closeMonth"/>
            </bean>
          </property>
        </bean>
        <bean class="org.springframework.scheduling.quartz.CronTriggerBean">
          <property name="cronExpression" value="0 0/10 * * * ?"/>
          <property name="jobDetail">
            <bean class="org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean">
              <property name="staticMethod" value="com.acme.legacy.LegacyJobs.vacuum"/>
            </bean>
          </property>
        </bean>
        <bean class="org.springframework.scheduling.quartz.CronTriggerBean">
          <property name="cronExpression" value="0 0 1 * * ?"/>
          <property name="jobDetail">
            <bean class="org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean">
              <property name="targetObject" ref="fromJndi"/>
              <property name="targetMethod" value="synchronize"/>
            </bean>
          </property>
        </bean>
      </list>
    </property>
  </bean>

  <bean class="org.springframework.scheduling.timer.TimerFactoryBean">
    <property name="scheduledTimerTasks">
      <bean class="org.springframework.scheduling.timer.ScheduledTimerTask">
        <property name="period" value="60000"/>
        <property name="timerTask">
          <bean class="org.springframework.scheduling.timer.MethodInvokingTimerTaskFactoryBean">
            <property name="targetObject" ref="jobs"/>
            <property name="targetMethod" value="poll"/>
          </bean>
        </property>
      </bean>
    </property>
  </bean>
  <bean class="org.springframework.scheduling.concurrent.ScheduledExecutorFactoryBean">
    <property name="scheduledExecutorTasks">
      <bean class="org.springframework.scheduling.concurrent.ScheduledExecutorTask">
        <property name="period" value="5"/>
        <property name="timeUnit" value="HOURS"/>
        <property name="runnable">
          <bean class="org.springframework.scheduling.support.MethodInvokingRunnable">
            <property name="targetObject" ref="jobs"/>
            <property name="targetMethod" value="rotate"/>
          </bean>
        </property>
      </bean>
    </property>
  </bean>
</beans>
