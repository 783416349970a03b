package com.acme.ejb;

import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.ExecutionException;

/** Makes one deposit, in the way that the path names. */
@WebServlet("/deposit/*")
public class DepositServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Inject private AccountsBean accounts;
  @Inject private CdiAccounts cdiAccounts;
  @Inject private TellerBean teller;

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws ServletException {
    long id = Long.parseLong(request.getParameter("id"));
    try {
      switch (request.getPathInfo()) {
        case "/ejb" -> accounts.deposit(id);
        case "/cdi" -> cdiAccounts.deposit(id);
        case "/asynchronous" -> accounts.depositLater(id).get();
        case "/timer" -> accounts.startTimer(id);
        case "/slow" -> accounts.depositSlowly(id);
        case "/unlocked" -> accounts.unlockedDeposit(id);
        case "/facade" -> teller.checkAndDeposit(id);
        case "/facade-cdi" -> teller.checkAndDepositThroughCdi(id);
        case "/facade-requires-new" -> teller.checkAndDepositApart(id);
        default -> throw new IllegalArgumentException(request.getPathInfo());
      }
    } catch (InterruptedException | ExecutionException failure) {
      throw new ServletException(failure);
    }
  }
}
