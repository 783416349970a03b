<!-- Logback's default is debug output, which would slow the peers. -->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger: %message%n</pattern>
    </encoder>
  </appender>
  <root level="warn">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
