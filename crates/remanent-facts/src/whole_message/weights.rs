//! Written by benchmarks/facts/fit_ngrams.py.

/// Each word or pair of words, and its log-odds in tenths.
pub(super) const WEIGHTS: &str = "
0:8 0_$:-3 0_0:10 0_is:-8 0_k:7 0_minutes:-8 0_now:4 0_on:3 0_percent:-7 0_pounds:3 0_s:-7
0_th:6 0_these:3 0_号:5 0_的:3 ^_0:-12 ^_a:-7 ^_all:4 ^_been:4 ^_best:-7 ^_cancelled:7
^_convert:-8 ^_dad:4 ^_dog:-11 ^_doing:4 ^_don:6 ^_down:3 ^_exercise:-5 ^_explain:-4
^_finally:-4 ^_for:-11 ^_fyi:4 ^_gave:5 ^_give:-6 ^_good:-5 ^_got:4 ^_had:9 ^_haha:-3
^_have:8 ^_here:-11 ^_if:-8 ^_imagine:-4 ^_in:-9 ^_just:-6 ^_kids:-3 ^_let:-11 ^_life:-9
^_love:4 ^_me:11 ^_mum:6 ^_my:4 ^_never:4 ^_not:-4 ^_now:-20 ^_oh:-4 ^_our:4 ^_pretend:-8
^_python:-10 ^_she:-6 ^_sorry:-5 ^_sounds:-4 ^_tell:-7 ^_that:-7 ^_time:-10 ^_translate:-8
^_try:-4 ^_ugh:-6 ^_we:9 ^_what:-6 ^_works:-9 ^_write:-8 ^_you:-6 ^_上:-4 ^_下:-12 ^_不:-19
^_人:-3 ^_以:4 ^_住:4 ^_你:-6 ^_假:-13 ^_做:-16 ^_再:-7 ^_写:-4 ^_出:-13 ^_刚:-9 ^_别:9 ^_到:-5 ^_原:-5
^_又:-6 ^_周:-4 ^_哈:-11 ^_嗯:-6 ^_回:-7 ^_在:-10 ^_地:-7 ^_外:-8 ^_好:-8 ^_如:-6 ^_娃:3 ^_学:-6
^_对:10 ^_小:-4 ^_就:-4 ^_工:5 ^_帮:-3 ^_快:-6 ^_我:5 ^_把:-12 ^_换:-10 ^_收:-4 ^_改:-12 ^_早:-8
^_时:-10 ^_晚:-8 ^_有:3 ^_没:-19 ^_狗:-16 ^_现:-11 ^_生:5 ^_用:-9 ^_电:-3 ^_睡:-5 ^_答:-3 ^_算:-4
^_结:-3 ^_给:-4 ^_编:-5 ^_网:-10 ^_老:9 ^_请:-6 ^_跟:10 ^_还:-15 ^_通:-7 ^_钱:-3 ^_随:-7 ^_驾:-4
a_0:-6 a_big:3 a_bit:-13 a_credit:3 a_day:11 a_few:-10 a_full:4 a_good:-4 a_job:-6
a_kitten:5 a_list:-6 a_local:5 a_lot:-3 a_night:4 a_question:3 a_quick:-7 a_single:4
a_three:6 a_week:3 ab:3 abandoned:5 about:-4 about_to:-7 abroad:3 abroad_$:3 account:7
actually:7 add:-11 address:3 address_is:3 admiral:3 after:7 again:-9 again_$:-7 ago:4
ago_$:4 air:5 all:4 all_$:-5 all_my:3 all_time:5 allergic:11 allergic_to:5 allergy:4
allotment:6 already:-7 already_$:-5 always_$:5 am:8 am_a:-4 am_an:5 am_not:3 am_on:6
am_the:-8 an_electrician:4 an_iphone:3 analyst:4 and:-5 and_am:8 and_got:4 and_i:6
and_moved:3 and_my:-6 and_put:8 and_the:-3 another:-5 answer:-3 answers:9 answers_$:3
any:3 anymore:9 anymore_$:3 app:5 appreciate:-8 april:4 april_$:3 arch:3 are:-9 are_in:4
are_the:-3 art:-6 as:6 as_a:-5 as_i:-10 as_of:7 ask:-4 ask_$:-8 astrology:3 at:12 at_0:-8
at_all:3 at_last:-4 at_my:-4 at_work:3 ate:-7 audit:7 aunt:4 autumn:7 avoid:4 away:-4
awful:-3 b_0:4 baby:8 baby_is:3 back_$:-7 back_to:6 balance:-5 band:5 bar:4 be:-3 be_an:-4
because:9 become:9 become_a:4 bed_$:-7 been:-3 been_a:-5 beginner:4 being:-9 believe:3
believe_in:4 below:-9 below_$:-9 belt:5 best:-6 best_$:-4 best_friend:5 better:-7
better_$:-7 between:-3 big:4 bike:7 bit:-7 bit_$:-6 blood:10 blue:7 boiler:3 booked:4
books:-4 bored:-6 born:3 bought:10 bought_a:5 box:4 brb:-9 break:-10 break_$:-6 british:5
broke:10 broke_up:9 brother:6 btw:10 btw_$:9 building:5 bullet:3 bullet_points:3 bus:-7
but:-7 buy:-4 call_me:10 called:11 calls:4 calories:-8 came:4 came_off:4 camping:4
cancelled:11 car_is:-5 card:4 care:-4 cats:3 centre:5 centre_$:4 changed:3 changed_my:3
changed_to:4 cheers:-11 chef:5 chess:8 child:6 child_$:5 children:7 children_$:4 choir:7
cholesterol:3 cigarette:4 city:14 classes:6 client:6 climbing:4 close:-3 closed:7
closed_the:6 club:10 club_$:6 code:-3 coffee:-10 coffee_$:-3 colour:9 com:3 com_$:3 come:4
community:3 commute:7 completely:4 completely_$:4 confused:-9 contest:3 contest_$:3
continue:-8 convert:-8 cook:3 cool:-8 cottage:5 could:-11 crazy:-13 credit:5 credit_card:4
crime:7 crutches:7 cut:4 cut_the:-3 dad:7 daily:6 dark:4 date:-3 dating:9 daughter:7 day:3
day_$:-10 days:7 dead:-6 deadline:8 deleted:7 dentist_is:3 deposit:6 desk:5 diabetes:3
diabetes_$:3 diabetic:4 didn:-6 didn_t:-6 diet:5 difference:-6 different:-4 dinner:-5
dinner_$:-5 dislike:5 ditched:4 divorce:5 do:4 do_a:3 do_it:5 do_not:5 doctor:-3
documentary:9 does:4 dog_is:3 dog_s:-5 doing:10 don:9 don_t:9 done:-3 done_with:4 door:-5
down:9 down_to:4 dr:5 draft:-3 dream:-4 drink:7 drive:11 drive_a:4 drives:-6 driving:8
driving_test:3 dropped:5 due:6 dundee:3 e:7 each:5 early:8 eat:11 eating:-7 editing:4
eight:4 electrician:4 email_$:-6 emojis:3 employed:7 ended_$:3 engaged:7 error:-9 every:15
every_day:5 every_morning:4 every_night:4 everyone:-11 everything:-7 exam:5 example_$:-6
example_com:3 example_org:3 exercise:-5 experience:-7 explain:-5 failing:-3 family:-12
family_is:-5 fan:9 fan_of:6 far:-9 fast:-3 father:8 favourite:9 february:4 feel:-12
feeling:-11 few:-10 figma:3 file:-11 file_$:-4 film:-7 films_$:6 finally:8 find:-6 fine:-3
fine_$:-3 finished:6 firefox:3 first_$:-4 fish:7 flat:6 flight:4 flying:5 food:9 food_$:3
football:-5 for:-4 for_0:3 for_good:10 for_the:7 formal:-3 forty:7 forward:-5 found:-6
four:3 fourth:3 free:7 freezing:-12 friday:-7 fridays:9 fridays_$:3 friend:7 friends_$:5
from_a:-3 from_here:7 from_my:4 from_now:5 full:4 full_time:5 fully:8 fyi:8 game:6
games:-6 garden:7 gardening:9 gave:-3 gave_up:7 german_$:-4 get_a:-8 getting:-13
girlfriend:4 github:4 give_me:7 give_up:-7 given:4 given_up:4 gluten:7 gluten_$:6 go:-6
go_$:-3 goal_is:-4 going:-6 going_$:-12 gone:10 gone_$:3 good:-18 good_i:8 got:6 got_a:10
got_laid:3 got_married:3 got_the:-4 graduated:4 grandmother:3 great:-9 green:8 green_$:6
greyhound:4 greyhound_$:4 grow:-4 grown:-9 guess:-7 gym_$:-7 had:-6 had_a:-15 had_an:-4
had_my:5 had_the:8 had_to:10 haha:-3 hair:11 half:8 handed:8 handle:4 hard:-12 has_been:-8
has_moved:3 have:6 have_a:-5 have_been:5 have_the:6 have_three:-5 have_two:3 haven:-4
haven_t:-4 having:-4 he:6 heading:-14 help:-11 her:6 here_$:-4 here_on:7 heroku:7 heron:7
hey:-10 hired:6 history_$:7 home:-3 home_$:-8 home_is:3 horror:3 horror_films:3 hotel:4
house:12 house_$:6 how:-11 husband:5 i:4 i_always:5 i_are:5 i_avoid:4 i_bought:3 i_can:-12
i_could:-9 i_d:-7 i_didn:-5 i_dislike:5 i_do:12 i_don:-13 i_drink:4 i_drive:6 i_dropped:-7
i_eat:3 i_finally:3 i_find:-3 i_go:8 i_got:-21 i_had:-8 i_hate:-7 i_haven:-6 i_hold:7
i_just:-8 i_keep:3 i_know:8 i_left:-5 i_like:4 i_ll:-11 i_m:-9 i_made:-5 i_moved:-5
i_need:-5 i_never:-3 i_owe:-4 i_own:-7 i_pay:3 i_play:8 i_prefer:4 i_ran:-3 i_really:5
i_rent:5 i_run:4 i_sleep:6 i_smoke:4 i_speak:6 i_started:-6 i_study:4 i_switched:-3
i_take:12 i_teach:4 i_think:-7 i_train:4 i_tried:-6 i_use:15 i_walk:3 i_want:-5 i_wear:6
i_went:4 i_were:-3 i_won:-3 i_work:7 idea:-10 idea_$:-8 ideas:-11 ideas_$:-5 ideas_for:-6
if:-7 if_i:-5 imagine:-4 in:5 in_$:-17 in_0:-21 in_bed:-3 in_dundee:3 in_january:3
in_june:3 in_our:3 in_the:-4 in_this:-4 in_your:4 instead:4 instead_$:-5 instead_of:5
internet:-3 interview:-5 into:11 into_a:3 intolerant:4 iphone_0:4 is_0:6 is_a:10
is_about:-4 is_called:5 is_dr:4 is_in:-3 is_my:6 is_now:3 is_on:6 is_up:3 it:-9 it_$:4
it_s:4 italian:6 january:3 january_$:3 jazz:5 joanne:3 job:7 job_$:4 job_at:4 joined:3
joke:-6 joke_$:-6 json:-8 json_$:-8 july:6 july_$:3 june:6 june_$:5 just:-8 just_a:6
just_finished:-4 k:7 keeps:-13 keto:4 key:4 killing:-9 killing_me:-9 kilos:7 kilos_$:3
kitchen:6 kitten:5 lactose:6 lactose_intolerant:4 laid:3 laid_off:3 landlord:5 language:-3
language_$:-3 laptop_is:3 last_week:8 late:-8 late_$:-7 learn:-14 learned:-3 learning:4
lease:8 leave:8 left:9 left_the:4 lesson:-6 lessons:5 let:-3 let_s:-9 licence:6
licence_$:4 life:-5 like_a:-4 like_i:6 like_the:-10 like_you:6 line:-12 line_0:-6
linguistics:3 link:-8 list:-10 little:-3 lives_in:-4 living:6 living_in:3 ll:-14 local:7
locker:4 lol:-7 longer:5 looking:-6 looks:-9 lost:-7 lost_my:-9 lot:-3 love_the:-10 low:8
lunch:-3 lunch_$:-6 m:-4 m_0:10 m_a:9 m_allergic:7 m_always:-6 m_an:13 m_at:-6 m_back:-3
m_going:-4 m_having:-5 m_just:-6 m_no:6 m_on:3 m_so:-6 m_the:5 m_trying:-3 machine:5
made:-5 main:5 make:-8 make_a:-4 make_it:-5 makes:-9 manager:6 manager_is:4 marathon:4
march:11 march_0:8 marcus:6 market:3 married:8 married_to:3 mate:3 mate_$:-5 maths:5
matters:6 matters_$:6 may:6 me:6 me_the:6 me_to:5 medication:3 medication_$:3 medieval:-5
meeting:-3 message:-11 middle:7 middlemarch:6 million:-8 mind:-12 mind_$:-7 minute:-5
minute_$:-5 minutes:-10 mistake:-11 model:3 mondays:-3 month:13 month_$:6 monthly:8
more:-4 more_$:-10 morning_$:-4 most:6 mostly:3 mother:4 motorbike:6 move:-6 moved:9
moved_in:3 moved_my:4 moving:-5 mr:3 much:-12 mum:8 music:3 music_$:5 my:4 my_all:-5
my_aunt:3 my_back:-4 my_boss:-5 my_brother:3 my_coffee:-6 my_commute:3 my_daughter:5
my_day:-5 my_dentist:3 my_dog:6 my_driving:3 my_family:-6 my_father:8 my_favourite:5
my_first:6 my_goal:-4 my_grandmother:3 my_gym:4 my_hair:3 my_head:-6 my_home:10
my_husband:4 my_job:5 my_landlord:3 my_laptop:7 my_left:4 my_licence:4 my_manager:4
my_mind:-7 my_mother:4 my_new:6 my_notes:3 my_office:3 my_own:9 my_parents:9 my_partner:3
my_phone:-4 my_shop:3 my_sister:5 my_son:9 my_surname:4 my_team:6 my_thesis:6 my_wife:3
my_work:3 my_wrist:3 myself:-12 myself_$:-4 name:-4 named:9 nan:3 nap:-4 nappies:4 need:-4
need_a:-5 nervous:-3 never:7 new_$:-3 news:-11 next:-3 nice:-9 niece:3 night:6 night_$:-5
nine:-6 nine_$:-5 no:4 no_idea:-9 no_longer:8 no_more:8 notes:4 nothing:-12 novel:7 now:9
now_$:-4 now_on:5 null:-10 number_0:-8 o:3 october:4 of_0:-7 of_a:5 of_flying:3 of_my:8
of_our:4 of_the:-5 of_this:3 off:5 off_$:-11 off_the:12 office:6 oh:-4 old:13 olives:8
olives_$:5 omeprazole:5 on:7 on_$:-16 on_0:8 on_a:7 on_line:-6 on_mondays:7 on_my:-10
on_sunday:5 on_the:3 one:-6 one_$:-6 open:-5 option:-4 order:-4 org:3 org_$:3 other:-13
our:11 our_first:4 our_team:4 out:5 out_$:-14 out_and:6 out_i:4 out_the:5 over_to:4 owl:4
own:3 own_a:10 paid:6 parents:9 paris:-13 partner:5 passed:10 passed_away:3 passed_the:4
password:4 past:-3 pay:3 payment:3 pens:4 pension:5 people:-12 people_$:-3 percent:-4
percent_$:-3 permanent:6 person:5 phone:-6 photo:-4 piano:8 pill:7 pizza:-5 plan:-3
plan_$:-6 play:7 pls:6 pls_$:4 point:-15 points:6 pool:4 post:-4 post_office:-5 pounds:3
practice:-5 prefer:4 pregnant:3 pretend:-10 price:-5 printer:-7 problem:-15 project:4
promoted:5 promoted_to:4 public:3 public_speaking:3 puppy:3 puregym:4 put:7 python:-5
quarter:5 question:-13 question_$:-13 quick:-11 quit:3 rabbit:3 raining:-11 raised:5
rather:6 read:4 real:-3 really:-3 reassigned:3 recovered:4 red_$:4 relocated:5 reminder:8
renamed:6 rent:4 rent_is:-5 replaced:5 replies:5 retired:7 retired_$:5 right:-9
right_now:-10 ring:5 room:-4 round:-11 run:-3 run_a:6 runs:3 rust:-4 s:12 s_0:5 s_a:7
s_at:-13 s_in:3 s_my:11 s_name:5 s_on:4 s_over:5 s_the:-4 said:-3 salary:-5 same:-6
santander:3 saturday:3 saving:6 saving_for:4 savings:5 say:-8 say_i:-5 says:-6 scared:6
scared_of:6 school:7 school_$:3 score:3 sea:-5 season:6 second:-6 second_year:4 see:-6
seeing:-5 sense:-12 sense_$:-5 sentence:-8 september:-3 september_$:-3 server:-11
seven:-10 share:-3 shaved:10 shift:3 shifts:3 shifts_$:3 shopping:5 short:3 shorter:-11
shorter_$:-5 should:-5 shoulder:5 show:3 shower:-5 shower_$:-5 sick:6 side:-6 signed:6
signed_a:3 since:11 since_the:3 single:11 sister:7 sitting:-11 six:9 size:4 sleep_$:-6
sleeping:3 sleeps:5 sleeps_in:5 slow:-8 smoke:8 smoke_$:5 so:-6 so_i:10 so_much:-9 so_no:6
sold:10 sold_the:7 some:-14 someone:-3 something:-17 something_new:-3 son:9 sorry:-7
sounds:-6 spanish:6 spanish_$:6 spare:5 spare_key:4 speak:6 speaking:3 spicy:3
spicy_food:3 split:10 spotify:6 spring:7 spring_$:7 start:-10 start_$:-6 started:3
startup:-8 station:-5 station_$:-4 step:-8 still:-4 stopped:3 store:4 story:-10 story_$:-5
street:6 student:6 study:6 studying:8 stuff:8 such:-10 sugar:4 sun:-9 sunday:3 sundays:5
support:-4 sure:-12 surgery:3 surname:4 swapped:3 swim:14 switched:8 switched_to:3 t:-6
t_eat:6 t_get:-7 t_sleep:-6 t_stand:10 take:4 take_the:-5 taken:7 takes:5 taking:8 talk:-3
tattoo:4 tea:-3 tea_$:-4 teach:4 teacher:6 team:8 team_has:6 teeth:6 tell:-7 telly:-4
telly_$:-4 ten:-5 ten_$:-3 term:7 terrified:6 terrified_of:6 testing:-7 th:6 than:-4
thank:-6 thank_you:-6 that:-14 that_$:-14 the:-6 the_baby:3 the_best:-9 the_bus:-7
the_city:9 the_day:6 the_dog:3 the_first:-5 the_kitchen:4 the_pool:4 the_same:-6
the_second:-5 the_spare:5 the_spring:4 the_weekend:-4 the_whole:-3 the_world:-5
the_wrong:-4 them:6 therapist:3 there:-8 there_$:-7 these_days:8 thesis:6 thesis_is:3
they:8 thing:3 things:-18 thinkpad:6 third:3 this:-18 this_$:-4 thought:-8 three:-8
through:3 thursday:4 thursday_$:4 tidal:4 time:-3 time_$:-5 time_is:4 times:-14 to:3
to_0:3 to_a:3 to_ask:-8 to_bed:-6 to_do:-8 to_me:-7 to_my:3 to_nine:6 to_run:-14
to_start:-4 to_sunday:3 to_work:9 toast:-7 toast_$:-7 today_$:-7 together:-5 together_$:-8
too:-12 took:-3 took_my:6 topic:-7 totally:5 town:4 town_$:4 traded:8 traded_the:6
traffic:-8 train:-4 training:8 trains:4 trains_$:4 transferred:4 transferred_to:3
translate:-14 treasurer:4 tried:-9 trip:3 trip_to:5 true_crime:7 try:-12 trying:-10
trying_to:-7 tuesday:-3 turned:8 turns:4 turns_out:4 twice:-5 type:4 ugh:-6 ugh_i:-4
uncle:5 under_0:-3 university:4 until:5 up_$:-13 up_at:4 up_for:-3 up_my:6 up_to:7
upgraded:4 us:4 us_$:3 use_a:-6 used:4 using:6 v:3 v_0:3 vape:7 ve:5 ve_been:-7 ve_had:-3
ve_stopped:4 vegan:6 vegetarian:3 version:-7 version_$:-7 vet:4 view:-4 village:4 visa:5
wait:-5 waiting:-10 waiting_for:-6 want_to:-3 was:-11 watching:-4 water:-11 way:-6
way_$:-4 we:-7 we_have:6 we_live:10 we_moved:-5 we_re:8 we_ve:4 wear:7 wear_a:3 wedding:7
wednesday:3 week:5 week_$:6 weekends:4 weekends_$:3 weekly:4 weeks:6 well:-3 went:3
were:-9 whales:-3 what:-19 what_i:-4 when:3 when_you:9 where:-3 where_i:4 while:-8 white:4
who:-11 wife:3 wife_and:5 will:5 window:-3 wine:4 winter:6 winter_$:3 with:7 with_a:11
with_an:-7 with_my:-3 with_the:-5 without:4 won:-4 won_t:-4 won_the:-3 words_$:-10 work:4
work_$:3 work_at:-7 work_for:6 working_on:3 workout:-9 works_as:7 world:-4 would_never:-3
wrist:3 write:-5 write_a:-8 writing_a:3 written:4 wrong:-15 yeah:6 yeah_i:6 year:12
year_$:6 years:9 years_$:9 yesterday:5 you:-4 you_$:-7 you_know:7 you_re:-7 your:-5
your_answers:6 your_replies:5 一_$:6 一_下:-11 一_个:4 一_些:-5 一_位:3 一_口:4 一_只:-8 一_天:6 一_年:-7
一_条:-3 一_直:6 一_辆:3 一_遍:-5 一_首:-3 七:-3 万:-10 三:5 三_个:-4 三_十:-7 上_$:-13 上_了:4 上_周:5 上_好:-7
上_有:7 上_海:-7 下:-6 下_$:-9 下_了:-3 下_哈:6 不:9 不_下:5 不_了:12 不_会:5 不_信:-7 不_再:5 不_动:4 不_吃:8
不_喝:7 不_开:-10 不_是:-17 不_用:8 不_着:-5 专:4 业:10 东:7 两:4 两_个:3 个:-9 个_人:10 个_故:-5 个_月:3 为:-6
主:6 主_意:-5 久:3 么:-11 义:-8 乐:-8 九:5 也:8 也_不:3 习:6 习_惯:5 书:8 书_$:4 买_了:3 买_房:4 乳:-7 了:5
了_$:-22 了_不:3 了_两:-3 了_只:3 了_回:-3 了_我:3 了_改:3 了_现:7 事:-6 事_了:-5 二:-3 二_$:-4 二_个:-10 二_十:5
于:-4 五:6 五_号:6 些:-8 些_$:-3 交:8 产:7 京:-6 亲:3 人:-7 人_$:7 什:-9 什_么:-9 今:-6 今_天:-10 今_年:3 介:-3
从:10 从_来:4 仓:6 以:-7 以_后:10 们:6 们_的:3 件:-13 价:-13 休:11 休_了:4 伙:-9 会_弹:4 会_飞:-4 位:-4 住:7
住_$:3 住_了:10 住_在:-3 住_的:4 余:8 作_$:-5 你:-7 你_$:-3 你_是:-9 你_的:-10 你_说:7 佳:6 便:3 保:-3 信_$:-11
信_号:-3 俩:8 修:-6 假:-12 假_$:5 偏:8 做:7 健:-5 健_康:-9 儿:14 儿_$:-7 元:-3 充:-4 先:-9 光:11 兔:6 入:3
全:11 全_职:4 八:7 八_十:-4 公:-4 公_交:-10 公_司:6 公_斤:3 六:10 六_点:3 兰:3 兴:-5 养:7 养_了:6 内:-8 再:-8
再_来:-5 写:-5 写_一:-6 决:-3 减:-4 几_年:3 出:7 分:12 分_$:-8 分_了:5 切:7 刘:6 刚:-20 利:-3 利_率:-3 到_$:-7
到_了:-5 到_公:-4 到_十:3 制:-7 前:5 力:-3 办:-7 功:-3 务:4 动:-4 动_了:-9 勤:8 化:8 北:-3 北_京:-6 区_$:3 医:4
十:11 十_二:-7 千:4 升:11 半:6 华:5 单:20 卖:5 卖_了:4 南:5 博:6 卡:-5 卧:4 历:-4 厉:-3 厉_害:-3 原:-10 原_来:-5
去:-10 去_$:-10 去_上:5 去_了:5 又:-10 友:4 友_$:-3 双:7 发:14 取:-5 口:8 口_$:-7 口_在:3 句:-18 句_$:-7
句_话:-5 只:11 只_看:3 可:3 可_以:-6 台:11 号:10 号_$:-4 号_0:7 号_是:4 司:11 司_机:4 吃:5 吃_$:4 吃_不:5
吃_了:-5 名:6 后:12 后_一:-6 向:4 吧:-6 吧_$:-11 听:-18 呀_$:5 告:3 呗:5 员:8 员_$:5 呢:5 周:5 周_五:-6
周_四:-4 周_末:-6 命:-5 咋:-6 和:-7 品:4 哈:4 哈_$:8 哈_哈:-5 哥:11 哥_哥:5 哪:-25 唉:4 啊_$:-10 啥:-3 啥_都:3
啦_$:-4 喜_欢:7 喝:11 嗯:-6 嗯_嗯:-4 嘛:9 四:15 回:8 回_头:-13 回_我:5 回_来:-3 因:-5 因_$:-8 团:4 园:5 固:4
固_定:4 国:-4 图:5 在:3 在_一:8 在_上:-6 在_吃:3 在_市:3 在_我:6 在_是:3 在_每:3 在_海:-4 在_的:-11 在_读:6 地:-5
地_址:3 地_铁:-5 场:3 址:3 坐:7 块:7 型:4 城:-4 基:3 士:7 备:11 复:4 复_查:4 外_卖:-3 外_面:-4 夜:8 大:-3 大_夫:4
天:-8 天_$:5 天_不:-7 天_吃:-3 天_天:8 天_打:4 天_都:-4 太:-10 夫:6 失:-9 头:6 头_发:11 套:8 女_儿:4 奶:10 好:-17
好_$:-11 好_了:5 如:-12 如_我:-8 如_果:-6 妹:5 妹_妹:4 妻:3 妻_子:3 始:-4 姐:6 姓:4 娃:3 婆:5 婚:15 子_$:-4
子_一:13 子_叫:-3 子_在:-6 子_是:3 孕:7 字:-17 孙:3 学:13 学_会:-4 孩_子:5 安_$:-4 完:3 完_全:3 定_$:-13 定_居:3
宝:9 实_习:4 宠:4 宠_物:4 室:8 害:-7 家:5 家_$:3 家_了:-4 家_狗:5 家_的:6 家_里:6 对_$:-13 导:-4 小:3 小_学:-5
小_时:4 小_说:4 少:3 就:10 就_好:4 就_是:-8 就_行:3 尾:3 尾_号:5 尿:6 尿_病:5 居:6 居_$:3 山:4 岁:6 工:8 工_$:4
工_作:-3 工_资:4 左:8 己:-5 已:3 巴:-8 布:-4 师:7 带:7 帮:-8 帮_我:-4 常_年:6 干:13 平:9 平_安:4 平_时:4 年:11
年_了:6 幼:3 序:-4 序_$:-5 应:-7 底:5 店:4 度_$:-9 座:7 开:6 开_了:7 开_头:-10 开_始:-4 开_的:4 开_着:3 弃:5
式:-4 弟:8 弹:4 当_我:-5 往_后:7 得:4 微:-3 微_信:7 心:7 快:-7 快_$:-3 快_递:3 念:6 怕:6 性:-3 总:-10 惯:5
想:-20 意:-17 感:4 懂:-4 成:-10 成_了:7 我:7 我_一:3 我_不:-8 我_今:-9 我_们:5 我_会:5 我_刚:-13 我_去:-8 我_和:7
我_哥:4 我_在:3 我_妈:4 我_妹:3 我_妻:3 我_家:8 我_对:6 我_就:-8 我_已:5 我_开:4 我_想:-7 我_把:5 我_改:-8 我_是:5
我_晕:-10 我_最:4 我_有:12 我_正:-4 我_每:8 我_没:-11 我_爸:4 我_生:-10 我_用:8 我_的:22 我_真:-6 我_要:-12 我_还:-4
我_这:6 戒:7 戒_了:4 戴:9 户:6 户_口:3 房:5 房_$:3 房_子:5 所:-11 手:10 手_$:-3 手_术:5 手_机:-7 才:5 打:9
打_不:-11 打_算:4 扮:-9 扮_演:-9 找:-7 把:8 把_我:-3 把_这:-4 护:-4 报:3 拆:8 拉:14 拳:4 拿:4 指:3 按:-10 挺:5
换:-8 换_个:-4 换_了:4 换_成:6 掉:-8 掉_了:8 排:-5 排_序:-3 接:-5 提:5 搞:-9 搬_家:3 收_到:-8 改:8 改_到:3 放:5
故:-6 故_事:-6 敏:8 敏_$:6 教_练:3 数:-9 整:4 文:-3 斤:4 斤_$:3 断:4 斯:4 新:-4 方:-7 方_法:-6 日:-7 日_$:4
早:12 早_上:-3 时_间:-6 昆:3 明:-11 明_天:-6 明_白:-9 昨:3 昨_天:3 是_0:-3 是_一:-10 是_万:-5 是_不:-16 是_两:3
是_周:-6 是_真:6 是_老:-6 是_这:-4 晕:-8 晚_上:8 晚_安:-12 智:3 曲:5 最_喜:4 最_爱:3 月:6 月_0:7 有:-9 有_一:3
有_个:8 有_点:-17 朋:4 朋_友:4 服:-3 朝:-14 期:9 末:-5 术:5 机_$:-5 机_是:4 束:4 束_了:4 条_$:-10 来:-11
来_$:-14 来_不:3 来_了:7 松:-3 板:-7 林:3 果:-11 果_我:-6 查:6 标:3 校:8 样:-10 样_$:3 格:-3 案:-7 案_是:-4
楼:8 次:6 欢:3 欢_你:-8 欢_的:4 歌:5 正:-3 正_在:-4 此:-5 步:-3 死:-13 死_$:-5 段_话:-4 每:16 每_个:-6 每_周:5
每_天:10 每_晚:5 比:-4 毕:3 毕_业:3 毛_病:-4 气:-3 没:4 没_有:9 法:-8 法_$:-10 注:-3 泳:6 洗:-5 流:-4 测:-3
海:-3 清:-5 游:-11 滴:3 演:-9 火:-4 灯:5 炒:-5 点:-15 点_$:-10 点_不:9 点_半:4 烟:7 烧:-7 然:4 煤:4 爱:13
爱_吃:4 爸:8 爸_爸:3 片:5 版:-13 牙:7 特:6 猪:3 猫:5 率:-8 玩:-4 现:5 现_在:5 班:11 班_$:3 班_了:11 球:-8 球_迷:6
球_队:3 生:3 生_日:-5 生_活:-6 用:8 用_$:-15 用_了:-5 用_的:7 由:3 甲:4 电:7 电_脑:5 电_视:-5 男:4 留_着:6 病:5
病_$:-3 百:-4 的_$:8 的_上:6 的_主:3 的_代:-3 的_原:-5 的_名:5 的_小:5 的_房:5 的_手:-10 的_是:8 的_猫:3 的_老:-4
的_车:3 的_颜:5 的_饮:-4 目:13 直:9 直_在:-8 直_接:-3 相:6 看:-11 真:-10 眼:5 眼_镜:3 着_$:-10 睡_觉:-3 知:-7
知_道:4 石:8 码:6 示:5 礼_拜:5 社:5 票:-9 票_$:-6 离:10 科:12 租:4 程:3 程_$:-10 程_序:4 空:5 穿:3 站:3 笑:-9
笑_死:-5 第:-10 第_二:-10 等:-23 答:7 答_$:-3 简:6 算_了:-5 管:-3 米:13 粉:7 粮:4 精:-5 糖:6 糖_尿:5 紧:-4 累:3
级:4 纯:3 纸:-3 线:8 线_$:-6 练:7 终:-5 经:5 结:-9 结_束:4 给:7 给_我:4 续:-11 绿:3 编:-3 罗:3 美:-3 翻_译:-4
老:10 老_妈:3 老_师:-4 老_板:-6 考:6 者:8 耳:13 聊:-16 职:3 联:9 肉_$:4 育:4 胎:5 能:-6 脂:-3 脑:-3 脸:12 腰:4
自:3 自_己:-5 花:16 苏:12 英:-4 英_语:-5 苹:-3 苹_果:-3 茶:3 药:11 菜:9 蓝:6 蛋:-11 血:3 血_$:5 血_压:-5 行:-6
行_$:-13 衣:4 表:4 装_修:-4 西:3 要:-7 要_一:-7 要_是:-14 见:-3 见_$:-5 视_频:3 角:-7 解:-6 言_$:-7 计:4 认:7
让:8 讲:-10 讲_个:-5 设:-5 证:-4 识:-6 词:-6 译:-5 译_成:-4 试:-18 诗:-5 该:-16 语:3 语_$:4 语_言:-6 说:-8
说_$:-11 说_得:-9 说_我:-8 读:10 调_到:7 谢:-12 谢_$:-5 谱:-3 豆:3 贵:-8 贷_利:-3 资:5 走:9 走_路:7 跑:4 跑_步:3
跟:14 路:-3 路_$:-5 跳:-7 身:8 身_体:-8 车:12 转:6 转_成:5 轻:5 辆:3 辛:-7 辛_苦:-7 辞:-5 辞_职:-5 辣:3 边:-14
过:8 过_了:-12 过_敏:7 近:-6 还:7 还_在:-7 还_没:4 这:-12 这_个:-5 这_么:-4 这_人:7 这_样:-4 远:5 迷:9 退_了:-4
退_休:3 递:3 逗:-8 速:5 遍:-5 那:17 那_个:3 邮:5 部:-3 都:10 都_不:3 都_去:3 都_用:5 酒:7 里:10 重:-7 野:3 量:-10
金:-8 铁:5 销:3 错:-14 错_$:-8 错_了:-5 镜:3 长_$:-3 长_一:-4 门_$:-5 问:-21 问_$:-4 闹:-12 闺:3 队:3
队_$:-3 阳:7 阿:7 陈:3 降_到:4 院:3 险:6 难:-15 靠:9 面:-4 项_目:3 顿:11 频:3 题:-10 题_$:-13 颜:-3 颜_色:-7
风:-3 食:-5 饭:7 饭_$:-4 饭_了:-6 饮:-4 馆:4 首:-7 香:7 香_菜:5 马:-10 马_上:-7 驾:8 驾_照:5 骑:3 高:7 鲁:-11
齐:5";
