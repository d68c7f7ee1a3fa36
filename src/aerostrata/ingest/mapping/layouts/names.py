"""The usual English and Chinese headers of users' own tables. The glossary translates others."""

from aerostrata.ingest.layouts.layout import Headers

_DEP, _ARR = "(dep|dept|depart|departure|departing)", "(arr|arrive|arrival|arriving)"
_PLANNED, _ACTUAL = "(sched|scheduled|schedule|sch|plan|planned)", "(act|actual|real)"
_WHEN = "(time|datetime|dateandtime|timestamp|at|dt|ts)"
_AIRPORT, _CODE = "(ap?irport|apt|ap|station|stn|aerodrome|port)", "(iata|icao|code)(code)?"
_LEAVES, _COMES = "(出发|起飞|离港|出港)", "(到达|降落|落地|到港|进港)"
_CODE_ZH = "(三字码|四字码|代码|icao|iata)"

SCHEDULED = ("scheduled_departure", "scheduled_arrival")
ACTUAL = ("actual_departure", "takeoff", "landing", "actual_arrival")
EITHER_END = ("time", "scheduled_time")
TIMES = (*SCHEDULED, *ACTUAL, *EITHER_END)
DATES = ("date", "departure_date", "arrival_date", *(f"{time}_date" for time in TIMES))
AIRPORTS = ("origin", "destination", "airport", "other", "diverted_to")
DURATIONS = (
    *("departure_delay", "arrival_delay", "delay", "minutes_late", "taxi_out", "taxi_in"),
    *("air_time", "elapsed", "scheduled_elapsed"),
)
AMOUNTS = ("arrivals", "departures", "movements", "flights", "seats", "passengers")


def _end(english: str, alone: str, chinese: str) -> tuple[str, ...]:
    """Codes come before a column of the same airports' names."""
    return (
        f"{english}{_AIRPORT}?{_CODE}|{_CODE}{english}|{chinese}(机场|站|地)?{_CODE_ZH}",
        f"{english}{_AIRPORT}|{_AIRPORT}(of)?{english}|{alone}|{chinese}(机场|站|航站)",
        f"{english}|{chinese}(地|城市)?",
        f"{english}({_AIRPORT}|city)?(name)?",
    )


def _qualified(kind: str, end: str, when: str) -> str:
    return f"{kind}{end}{when}|{end}{kind}{when}|{end}{when}{kind}|{kind}{when}(of)?{end}"


_PLACES: Headers = {
    "origin": _end(
        f"(origin|orig|org|ori|from|source|src|{_DEP})",
        f"adep|takeoff({_AIRPORT}|city)",
        f"(始发|{_LEAVES})",
    ),
    "destination": _end(
        f"(destination|dest|dst|des|to|target|{_ARR})",
        f"ades|landing({_AIRPORT}|city)",
        f"(目的|{_COMES})",
    ),
}
_HOME = (f"({_AIRPORT}|home)?{_CODE}|机场{_CODE_ZH}", f"(home)?{_AIRPORT}|home|机场|本场")
_CALENDAR: Headers = {
    "date": (
        "(flight|flt|fl|operation|operating|ops?|service|local)?date|dof|dateof(flight|operation)"
        "|rowlabels"
        "|(航班|执行|运行)?日期",
    ),
    "zone": ("(time)?zone|tz|时区",),
    "year": ("year|yr|年|年份",),
    "month": ("month|mon|月|月份",),
    "day": ("dayofmonth", "day|日"),
}
_SERVICE: Headers = {
    "flight": (
        "(flight|flt)(number|num|nbr|no|nr|code|iata|icao)|航班号|航班编号|航班代码",
        "flight|flt|航班",
        "callsign|acid|ident|(flight|flt)id|呼号",
    ),
    "carrier": (
        f"(airline|carrier|operator){_CODE}|航司代码|航空公司代码",
        "(marketing)?(airline|carrier)(name)?|operator|航空公司|航司|承运人",
    ),
    "codeshare": (
        "(operating|operated|master|main)(flight|as)(number|no)?|主航班号?|实际承运航班号?",
        "(is)?codeshare[ds]?(flag|status|of|indicator)?|是否(代码)?共享(航班)?|(代码)?共享(航班号?)?",
        "operating(carrier|airline)|operatedby",
    ),
    "aircraft": (
        "(aircraft|acft|ac|plane|equipment)(type|typ|model)(code)?|typecode|机型",
        "(equipment|equip|eqp|aircraft|acft)(name)?",
    ),
    "service": (
        "service(type)?|flight(category|nature)|paxcargo|is(cargo|freighter)|航班性质|任务性质",
    ),
    "surface": ("surface",),
    "seats": ("(total|available)?seats|seatcapacity|座位数?",),
    "passengers": ("(total)?passengers|pax|旅客人数|旅客量|旅客数|客运量",),
}
_OUTCOME: Headers = {
    "status": (
        "(flight|op|operational|arrival|departure)?status(text|name|code)?|(航班)?状态",
        "(last|latest|current|final)status",
    ),
    "remarks": ("remarks?|(public)?(flight)?state|备注",),
    "cancelled": ("(is)?cancell?ed|cancellation|cancel|是否取消|取消",),
    "operated": ("(is)?(operated|flown)|是否执行",),
}
_OTHER = (
    f"(other|remote|far)({_AIRPORT}|end)?({_CODE})?|fromto|tofrom|orig(in)?(or)?dest(ination)?"
    "|dest(ination)?(or)?orig(in)?|portofcall[a1]?|routedestinations?"
    "|对方机场|对端机场|通航点"
)
# These headers may count anything, or number the rows.
ANY_COUNT = "total|count|n|number|traffic|合计|总计"
# And these may head any kind of thing.
ANY_KIND = "(movement|mvt|flight|operation|op|event)?(type|kind)?|phase|leg|mode|类型"
_HOW_MANY = "(n|num|number|numberof|count|total|daily|hourly|aircraft|totalaircraft)?"

_DIRECTION = (
    "ad|da|arrdep|deparr|arrival(or)?departure|departure(or)?arrival|direction|dir|inout|io"
    "|(flight|movement)direction|adi|takeofflanding|landingtakeoff"
    "|进出港(类型|标识|标志)?|进离港|起降(类型|标识)?|方向",
    ANY_KIND,
)

LOG: Headers = {
    **_PLACES,
    **_CALENDAR,
    **_SERVICE,
    "airport": _HOME,
    "other": (_OTHER,),
    "direction": _DIRECTION,
    "registration": (
        "registration|reg|tail(number|num|no)?|(aircraft|ac)reg(istration)?(number)?|机号|注册号",
    ),
    "scheduled_departure": (
        _qualified(_PLANNED, f"({_DEP}|offblock|out)", f"{_WHEN}?")
        + f"|std|sobt|计划{_LEAVES}(时间|时刻)?",
    ),
    "scheduled_arrival": (
        _qualified(_PLANNED, f"({_ARR}|[io]nblock|in)", f"{_WHEN}?")
        + f"|sta|sibt|计划{_COMES}(时间|时刻)?",
    ),
    "takeoff": (
        f"{_ACTUAL}?(takeoff|wheelsoff|airborne){_WHEN}?|atot|actualoff|实际起飞(时间|时刻)?",
    ),
    "landing": (
        f"{_ACTUAL}?(landing|landed|wheelson|touchdown){_WHEN}?|aldt|actualon|实际(降落|落地)(时间|时刻)?",
    ),
    "actual_departure": (
        _qualified(_ACTUAL, _DEP, f"{_WHEN}?") + f"|atd|实际{_LEAVES}(时间|时刻)?",
        f"{_ACTUAL}?(offblocks?|blockoff|gateout){_WHEN}?|aobt|actualout|撤轮挡(时间)?",
        f"({_DEP}|departed){_WHEN}?|{_WHEN}(of)?{_DEP}|{_LEAVES}(时间|时刻)?",
    ),
    "actual_arrival": (
        _qualified(_ACTUAL, _ARR, f"{_WHEN}?") + f"|ata|实际{_COMES}(时间|时刻)?",
        f"{_ACTUAL}?([io]nblocks?|blockon|gatein){_WHEN}?|aibt|actualin|上轮挡(时间)?",
        f"({_ARR}|arrived){_WHEN}?|{_WHEN}(of)?{_ARR}|{_COMES}(时间|时刻)?",
    ),
    "time": (
        f"{_ACTUAL}{_WHEN}?|{_WHEN}{_ACTUAL}|ataatd|atdata|实际时[间刻]",
        "(movement|mvt|runway|event)?(time|datetime)|(起降)?时[间刻]|日期时间",
        f"(movement|mvt|runway|block|event|flight)?{_WHEN}",
        "local|lt",
        "utc|gmt|zulu",
    ),
    "scheduled_time": (f"{_PLANNED}{_WHEN}?|{_WHEN}{_PLANNED}|stastd|stdsta|sto|计划时[间刻]",),
    "departure_date": (f"{_DEP}date|date(of)?{_DEP}|{_LEAVES}日期",),
    "arrival_date": (f"{_ARR}date|date(of)?{_ARR}|{_COMES}日期",),
    "scheduled_departure_date": (_qualified(_PLANNED, _DEP, "date") + f"|计划{_LEAVES}日期",),
    "scheduled_arrival_date": (_qualified(_PLANNED, _ARR, "date") + f"|计划{_COMES}日期",),
    "actual_departure_date": (_qualified(_ACTUAL, _DEP, "date") + f"|实际{_LEAVES}日期",),
    "actual_arrival_date": (_qualified(_ACTUAL, _ARR, "date") + f"|实际{_COMES}日期",),
    "takeoff_date": ("takeoffdate",),
    "landing_date": ("landingdate",),
    "time_date": (f"{_ACTUAL}date|实际日期",),
    "scheduled_time_date": (f"{_PLANNED}date|计划日期",),
    "departure_delay": (f"({_DEP}|out)delay|{_LEAVES}(延误|延迟)(时间)?",),
    "arrival_delay": (f"({_ARR}|in)delay|{_COMES}(延误|延迟)(时间)?",),
    "delay": ("delay|(minutes|mins)late|延误(时间)?",),
    "cause": ("(delay|cancellation|cancelled)(reason|cause|code)|reason|(延误|取消)原因",),
    "taxi_out": ("taxiout(time)?",),
    "taxi_in": ("taxiin(time)?",),
    "air_time": ("airtime",),
    **_OUTCOME,
    "diverted": ("(is)?diverted|是否备降",),
    "through": ("through",),
    "diverted_to": (f"divertedto|diver(sion|ted){_AIRPORT}|actualdest(ination)?|备降(机场|站)",),
}

COUNTS: Headers = {
    **_CALENDAR,
    "airport": (*_HOME, f"{_AIRPORT}name"),
    "hour": ("hour|hr|hh|hourofday|小时",),
    "time": (
        f"bin|{_WHEN}|(bin|period|interval|slot|hour|quarterhour)?(start)?(time)?|时[间刻段]",
        "datehour|timeslot|timebin|日期时间",
    ),
    "bin_end": ("(hour|time|period|interval|bin)(ending|ended|end)|he|end(hour|time)",),
    "minute": ("minute|min|分钟",),
    "arrivals": (
        f"{_HOW_MANY}(actual)?(arrivals|arrs|landings)|(n|num|number)?{_ARR}(count|flights|movements)?"
        f"|inbound|{_COMES}(架次|航班量?|航班数|量|数)?",
    ),
    "departures": (
        f"{_HOW_MANY}(actual)?(departures|deps|takeoffs)|(n|num|number)?{_DEP}(count|flights|movements)?"
        f"|outbound|{_LEAVES}(架次|航班量?|航班数|量|数)?",
    ),
    "movements": (
        f"{_HOW_MANY}(movements|mvts|flights|flts|operations|ops)|(flight|movement)count"
        "|(起降|总)?架次|航班[量数]",
        ANY_COUNT,
    ),
    "direction": _DIRECTION,
    "coverage": ("coverage",),
    "seen_in_part": ("seeninpart",),
    "flight": _SERVICE["flight"],
    "origin": ("origin|adep|from",),
    "destination": ("destination|dest|ades|to",),
}

ROUTES: Headers = {
    "origin": (*_PLACES["origin"], "(airport|city)[1a]"),
    "destination": (*_PLACES["destination"], "(airport|city)[2b]"),
    **_CALENDAR,
    **_SERVICE,
    **_OUTCOME,
    "airport": (f"(reporting|home)?{_AIRPORT}({_CODE})?",),
    "other": (_OTHER,),
    "direction": _DIRECTION,
    "stops": ("(n|num|number|numberof|total)?stop(over)?s|经停次数",),
    "weekdays": (
        "(op|operating|operation|flight|week)?days(ofoperation|ofweek|operated)?|dow|doop|班期",
        "(weekly)?freq(uency)?|(flight)?schedule|flights",
    ),
    "route": ("route|routing|itinerary|sector|segment|(city|airport)pair|od|航线|航段",),
    "flights": (
        f"({_HOW_MANY}|weekly|monthly|annual)(flights|departures|movements|operations|ops"
        "|sectors|legs|services|(?<=aircraft)trips)"
        "(count|matched|performed|flown|operated|per(day|week|month|year))?"
        "|flightcount|(weekly)?freq(uency)?|航班[量数]|[班架]次|周?频[次率]",
        f"{ANY_COUNT}|weight",
    ),
}
