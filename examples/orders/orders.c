// A shop that allocates three kinds of object side by side: customers, which
// it reads all the time; audit records, which it keeps and never looks at
// again; and receipts, which it drops at once.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NumCustomers = 2000, AuditsPerCustomer = 20, NumDays = 10000 };

struct Customer {
  struct Customer *Next;
  long Id;
  long Spent;
};

struct Audit {
  struct Audit *Next;
  char Details[120];
};

static void *allocate(size_t Size) {
  void *Memory = malloc(Size);
  if (!Memory)
    abort();
  return Memory;
}

static struct Customer *addCustomer(struct Customer *Next, long Id) {
  struct Customer *Customer = allocate(sizeof *Customer);
  *Customer = (struct Customer){Next, Id, 0};
  return Customer;
}

static struct Audit *addAudit(struct Audit *Next) {
  struct Audit *Audit = allocate(sizeof *Audit);
  Audit->Next = Next;
  return Audit;
}

/// Returns the length of the receipt.
static size_t printReceipt(const struct Customer *Customer) {
  enum { Capacity = 64 };
  char *Receipt = allocate(Capacity);
  snprintf(Receipt, Capacity, "customer %ld: %ld", Customer->Id,
           Customer->Spent);
  const size_t Length = strlen(Receipt);
  free(Receipt);
  return Length;
}

/// Returns the length of the day's receipts.
static size_t trade(struct Customer *Customers, long Day) {
  size_t Printed = 0;
  for (struct Customer *C = Customers; C; C = C->Next) {
    C->Spent += (C->Id + Day) % 7;
    if ((C->Id + Day) % 50 == 0)
      Printed += printReceipt(C);
  }
  return Printed;
}

int main(void) {
  struct Customer *Customers = NULL;
  struct Audit *Audits = NULL;
  for (long Id = 0; Id < NumCustomers; ++Id) {
    Customers = addCustomer(Customers, Id);
    for (int I = 0; I < AuditsPerCustomer; ++I)
      Audits = addAudit(Audits);
  }

  size_t Printed = 0;
  for (long Day = 0; Day < NumDays; ++Day)
    Printed += trade(Customers, Day);
  printf("printed %zu characters of receipts\n", Printed);

  while (Customers) {
    struct Customer *Next = Customers->Next;
    free(Customers);
    Customers = Next;
  }
  while (Audits) {
    struct Audit *Next = Audits->Next;
    free(Audits);
    Audits = Next;
  }
  return 0;
}
