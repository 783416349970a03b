<aspectj>
  <weaver options="-Xlint:ignore">
    <include within="com.acme.advised.*"/>
  </weaver>
  <aspects>
    <aspect name="com.acme.advised.Timing"/>
    <aspect name="org.springframework.scheduling.aspectj.AnnotationAsyncExecutionAspect"/>
    <aspect name="org.springframework.transaction.aspectj.AnnotationTransactionAspect"/>
  </aspects>
</aspectj>
