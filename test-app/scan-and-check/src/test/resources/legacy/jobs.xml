<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:context="http://www.springframework.org/schema/context"
       xmlns:p="http://www.springframework.org/schema/p"
       xmlns:t="http://www.springframework.org/schema/task"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
         http://www.springframework.org/schema/context http://www.springframework.org/schema/context/spring-context.xsd
         http://www.springframework.org/schema/task http://www.springframework.org/schema/task/spring-task.xsd">
  <context:property-placeholder location="legacy/jobs.properties"/>
  <context:component-scan base-package="com.acme.legacy"/>

  <bean id="jobs" class="com.acme.legacy.LegacyJobs" init-method="connect"/>
  <alias name="jobs" alias="reminders"/>
  <bean id="orderExport" class="com.acme.legacy.LegacyJobs.OrderExport"/>
  <bean id="newsFeed" class="com.acme.legacy.LegacyJobs$Feed"/>
  <bean id="priceFeed" parent="newsFeed"/>

  <t:scheduler id="tasks" pool-size="1"/>
  <t:scheduled-tasks scheduler="tasks">
    <t:scheduled ref="reminders" method="remind" fixed-rate="${reminders.rate}"/>
    <t:scheduled ref="mailer" method="send" fixed-delay="7200000"/>
    <t:scheduled ref="orderExport" method="execute" fixed-rate="3600000"/>
    <t:scheduled ref="newsFeed" method="fetch" fixed-rate="3600000"/>
    <t:scheduled ref="priceFeed" method="fetch" fixed-rate="3600000"/>
    <t:scheduled ref="jobs" method="refresh" fixed-rate="3600000"/>
    <t:scheduled ref="jobs" method="connect" fixed-rate="3600000"/>
    <t:scheduled ref="jobs" method="load" fixed-rate="3600000"/>
    <t:scheduled ref="archive" method="compact" cron="0 0 */6 * * *"/>
    <t:scheduled ref="jobs" method="alsoAnnotated" cron="0 0 4 * * *"/>
  </t:scheduled-tasks>

  <bean id="invoker" abstract="true" p:targetObject-ref="jobs"
        class="org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean"/>
  <bean id="hourly" abstract="true" p:repeatInterval="3600000"
        class="org.springframework.scheduling.quartz.SimpleTriggerFactoryBean"/>
  <bean id="settleJob" parent="invoker" p:targetMethod="settle"/>
  <bean id="settleTrigger" parent="hourly" p:jobDetail-ref="settleJob"/>
  <bean id="retiredTrigger" parent="hourly">
    <property name="jobDetail"><bean parent="invoker" p:targetMethod="retired"/></property>
  </bean>

  <bean class="org.springframework.scheduling.quartz.SchedulerFactoryBean" p:autoStartup="false">
    <property name="triggers">
      <list>
        <ref bean="settleTrigger"/>
        <!-- <ref bean="retiredTrigger"/> -->
        <bean parent="hourly">
          <property name="jobDetail"><bean parent="invoker" p:targetMethod="purge" p:arguments="audit"/></property>
        </bean>
        <bean parent="hourly" p:repeatCount="0">
          <property name="jobDetail"><bean parent="invoker" p:targetMethod="warmUp"/></property>
        </bean>
        <bean parent="hourly" p:repeatInterval="10800000">
          <property name="jobDetail">
            <bean parent="invoker" p:targetMethod="execute">
              <property name="targetObject"><bean class="com.acme.legacy.LegacyJobs$StockExport"/></property>
            </bean>
          </property>
        </bean>
      </list>
    </property>
  </bean>
</beans>
